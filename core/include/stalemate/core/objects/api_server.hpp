#pragma once

#include <list>

#include "stalemate/core/log/replica.hpp"
#include "stalemate/core/objects/kind_registry.hpp"
#include "stalemate/core/objects/object_store.hpp"
#include "stalemate/core/objects/watch_history.hpp"

namespace stalemate::core {

struct Admitted;

/// Answers the requests of object_requests.hpp from its own copy of the store. A write is a read, a
/// decision and a compare-and-swap through the log, tried again if another write got in between.
class ApiServer {
 public:
  ApiServer(Process& process, Address log, KindRegistry kinds);

  const ObjectTables& tables() const { return store_.tables(); }
  const KindRegistry& kinds() const { return kinds_; }

 private:
  /// Gets null if there is no such object.
  using Decide = std::function<Result<Admitted>(const Kind&, const Object* stored)>;

  struct Watcher {
    WatchObjects request;
    Stream* stream;
  };

  void learn_kinds();
  Task<Result<KindRegistry>> discover(DiscoverKinds request);
  /// See ObjectList::later_kinds.
  std::vector<std::string_view> later_kinds_in(const std::string& ns) const;
  /// Sends a KindInUse, if it is that sort of kind.
  void announce(std::string_view kind_name, Stream& stream) const;
  Task<Result<ObjectPtr>> get(GetObject request);
  Task<Result<ObjectList>> list(ListObjects request);
  Task<Result<ObjectPtr>> create(CreateObject request);
  Task<Result<ObjectPtr>> update(UpdateObject request);
  Task<Result<ObjectPtr>> update_status(UpdateStatus request);
  Task<Result<ObjectPtr>> patch(PatchObject request);
  Task<Result<ObjectPtr>> rewrite(RewriteObject request);
  Task<Result<ObjectPtr>> remove(DeleteObject request);
  Task<Result<ObjectPtr>> write(ObjectKey key, std::optional<Preconditions> existing, Decide decide,
                                bool dry_run = false);
  Result<Admitted> decide_on(const ObjectKey& key, const Object* stored,
                             std::optional<Preconditions> existing, const Decide& decide) const;

  Task<> serve_watch(WatchObjects request, Stream stream);
  void broadcast(const MessagePtr& event);
  /// A watcher shows objects by the schema that it began with, so it must begin again.
  void end_watches_of_old_form(const WatchEvent& change);
  void forget_history();

  Process& process_;
  KindRegistry kinds_;
  ObjectStore store_;
  WatchHistory history_;
  std::list<Watcher> watchers_;
  Replica replica_;
};

}  // namespace stalemate::core
