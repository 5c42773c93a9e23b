#pragma once

#include <functional>

#include "stalemate/core/server_list.hpp"
#include "stalemate/records/object_requests.hpp"
#include "stalemate/runtime/signal.hpp"

namespace stalemate::core {

/// Keeps a cache of one kind by listing and then watching. The cache may lag without bound, and a
/// relist may skip states, but it never goes back in time, not even across a restart.
class Informer {
 public:
  /// One of the two may be null. A re-created object arrives as a removal and then an addition.
  using Handler = std::function<void(const Object* before, const Object* after)>;

  Informer(ServerList& api, std::string_view kind, Handler handler);

  /// While the watch is down, an object can come and go, and the handler never hears of it. A
  /// controller that may have made or read one in that time must look again: this says when.
  void on_relist(std::function<void()> listener) { on_relist_ = std::move(listener); }

  /// Hears, perhaps more than once, of each kind that is watched only once it is used and has an
  /// object. The news comes with this informer's watch, so a store that has none pays nothing.
  void on_kind_in_use(std::function<void(std::string_view)> listener) {
    on_kind_in_use_ = std::move(listener);
  }

  /// Completes once the first list is in.
  Task<> filled();

  /// Null if the cache has none.
  ObjectPtr get(const FullName& name) const;
  std::vector<ObjectPtr> owned_by(Uid owner) const;
  /// Those in a namespace that nothing controls.
  std::vector<ObjectPtr> uncontrolled(const std::string& ns) const;

  const ObjectCache& cache() const { return cache_; }
  /// The cache shows every change of its kind up to this one.
  Version version() const { return last_seen_.value_or(0); }

 private:
  Task<> run();
  void replace(const ObjectList& list);
  void store(const FullName& name, const ObjectPtr& object);
  void change(const FullName& name, const ObjectPtr& before, const ObjectPtr& after);
  std::vector<ObjectPtr> indexed(Uid owner, const std::string* ns) const;

  ServerList& api_;
  Process& process_;
  Handler handler_;
  std::function<void()> on_relist_;
  std::function<void(std::string_view)> on_kind_in_use_;
  ObjectCache cache_;
  std::optional<Version> last_seen_;
  Signal listed_;
};

}  // namespace stalemate::core
