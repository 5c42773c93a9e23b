// The API server, its log and its store, against a map and the rules of the Kubernetes API.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <rapidcheck/state.h>

#include "properties/property.hpp"
#include "stalemate/core/log/log_service.hpp"
#include "stalemate/core/objects/api_server.hpp"
#include "stalemate/records/statefulsets.hpp"
#include "support/rig.hpp"

namespace stalemate::test {
namespace {

using namespace core;

constexpr std::string_view kind = "Widget";

/// What a client can see of an object. A UID is known by the version that created it.
struct Entry {
  Version born = 0;
  Version version = 0;
  std::int64_t generation = 1;
  int spec = 0;
  int status = 0;
  bool deleted = false;
  std::vector<std::string> finalizers;

  bool operator==(const Entry&) const = default;
};
using Entries = std::map<FullName, Entry>;

struct StoreModel {
  Entries entries;
  /// The two namespaces have taken one each.
  Version version = 2;
};

struct Edit {
  enum class Op : std::uint8_t { create, update, update_status, remove };

  Op op;
  FullName name;
  int value = 0;
  std::vector<std::string> finalizers;
  Version if_born = 0;
  Version if_version = 0;
};

std::string_view apply_to(StoreModel& model, const Edit& edit) {
  const auto found = model.entries.find(edit.name);
  if (edit.op == Edit::Op::create) {
    if (edit.name.ns == "absent") return "not-found";
    if (found != model.entries.end()) return "already-exists";
    ++model.version;
    model.entries[edit.name] = {model.version, model.version,  1, edit.value, 0,
                                false,         edit.finalizers};
    return "ok";
  }
  if (found == model.entries.end()) return "not-found";
  Entry next = found->second;
  if (edit.if_born != 0 && edit.if_born != next.born) return "conflict";
  if (edit.if_version != 0 && edit.if_version != next.version) return "conflict";

  if (edit.op == Edit::Op::update) {
    if (next.deleted && !std::ranges::includes(next.finalizers, edit.finalizers)) return "invalid";
    if (std::exchange(next.spec, edit.value) != edit.value) ++next.generation;
    next.finalizers = edit.finalizers;
  } else if (edit.op == Edit::Op::update_status) {
    next.status = edit.value;
  } else if (!std::exchange(next.deleted, true)) {
    ++next.generation;
  }
  if (next == found->second) return "ok";
  next.version = ++model.version;
  found->second = next;
  if (next.deleted && next.finalizers.empty()) model.entries.erase(found);
  return "ok";
}

/// Two servers, so that a request often meets one that has not yet seen the last write.
class Cluster {
 public:
  Cluster() {
    rig_.server_host.crash();
    rig_.server_host.set_boot(
        [this](Process& process) { return std::make_shared<LogService>(process, store_, 0); });
    rig_.server_host.restart();
    rig_.simulation.network().set_latency(1ms, 20ms);
    std::vector<Kind> kinds = basic_kinds();
    kinds.push_back({.name = kind, .has_generation = true});
    for (const char* name : {"api-0", "api-1"}) {
      sim::Host& host = rig_.simulation.add_host(name);
      host.set_boot([this, kinds](Process& process) {
        return std::make_shared<ApiServer>(process, rig_.server_host.address(), kinds);
      });
      host.restart();
      servers_.push_back(host.address());
    }
    rig_.run_for(1s);
    for (const char* ns : {"one", "two"}) {
      RC_ASSERT(static_cast<bool>(ask(CreateObject{{.key = {namespace_kind, {"", ns}}}})));
    }
    Rig::start(rig_.client(), watch());
  }

  std::string_view perform(const Edit& edit) {
    const Result<ObjectPtr> reply = send(edit);
    if (reply && edit.op == Edit::Op::create) {
      RC_ASSERT(births_.emplace((*reply)->uid, (*reply)->version).second);
    }
    return reply ? "ok" : to_text(reply.error().code);
  }

  StoreModel listed() {
    const ObjectList list = *ask(ListObjects{kind});
    StoreModel model{.version = list.version};
    for (const ObjectPtr& object : list.items) model.entries[object->key.name] = entry_of(*object);
    return model;
  }

  Entries watched() {
    rig_.run_for(100ms);
    Entries entries;
    for (const auto& [name, object] : cache_) entries[name] = entry_of(*object);
    return entries;
  }

 private:
  Result<ObjectPtr> send(const Edit& edit) {
    const auto birth =
        std::ranges::find(births_, edit.if_born, [](auto& each) { return each.second; });
    const Preconditions asked{birth == births_.end() ? Uid{edit.if_born} : birth->first,
                              edit.if_version};
    // A create and an update must ignore the status that they carry.
    Object object{.key = {kind, edit.name},
                  .finalizers = edit.finalizers,
                  .spec = Payload(StatefulSetSpec{.replicas = edit.value}),
                  .status = Payload(StatefulSetStatus{.ready = edit.value})};
    if (edit.op == Edit::Op::create) return ask(CreateObject{object});
    if (edit.op == Edit::Op::remove) return ask(DeleteObject{object.key, asked});
    if (edit.op == Edit::Op::update_status)
      return ask(UpdateStatus{object.key, asked, object.status});
    object.uid = asked.uid;
    object.version = asked.version;
    return ask(UpdateObject{object});
  }

  template <class Request, class Reply = Result<typename Request::Reply>>
  Reply ask(Request request) {
    std::optional<Reply> reply;
    const auto call = [](Process& client, Address to, Request body, auto* answer) -> Task<> {
      *answer = co_await client.call(to, std::move(body));
    };
    Rig::start(rig_.client(),
               call(rig_.client(), servers_[++calls_ % 3 % 2], std::move(request), &reply));
    while (!reply) rig_.run_for(1ms);
    return *reply;
  }

  Task<> watch() {
    Stream stream = rig_.client().open(servers_.front(), WatchObjects{kind, StoreModel().version});
    while (const Answer message = co_await stream.next()) {
      const WatchEvent& event = *(*message)->as<WatchEvent>();
      cache_.erase(event.key().name);
      if (event.after) cache_[event.key().name] = event.after;
    }
  }

  Entry entry_of(const Object& object) const {
    return {births_.at(object.uid),
            object.version,
            object.generation,
            object.spec.as<StatefulSetSpec>().replicas,
            object.status.as<StatefulSetStatus>().ready,
            object.deleted.has_value(),
            object.finalizers};
  }

  ObjectStore store_;
  ObjectsByName cache_;
  std::map<Uid, Version> births_;
  std::vector<Address> servers_;
  std::size_t calls_ = 0;
  Rig rig_;
};

struct StoreWrite : rc::state::Command<StoreModel, Cluster> {
  explicit StoreWrite(const StoreModel& model)
      : edit{*rc::gen::element(Edit::Op::create, Edit::Op::update, Edit::Op::update_status,
                               Edit::Op::remove),
             {*rc::gen::element<std::string>("one", "one", "two", "absent"),
              *rc::gen::element<std::string>("a", "b")},
             *rc::gen::element(0, 1, 2),
             *rc::gen::elementOf(std::vector<std::vector<std::string>>{
                 {}, {"x"}, {"y"}, {"x", std::string("y")}})} {
    const auto found = model.entries.find(edit.name);
    if (found == model.entries.end()) return;
    const Entry& entry = found->second;
    edit.if_born = *rc::gen::element<Version>(0, 0, entry.born, entry.born - 1);
    edit.if_version = *rc::gen::element<Version>(0, 0, entry.version, entry.version - 1);
  }

  void apply(StoreModel& model) const override { apply_to(model, edit); }
  void run(const StoreModel& before, Cluster& cluster) const override {
    StoreModel after = before;
    RC_ASSERT(cluster.perform(edit) == apply_to(after, edit));
  }
  void show(std::ostream& out) const override {
    constexpr std::array ops{"create", "update", "update-status", "delete"};
    out << fmt::format("{} {} value {} finalizers [{}] if born {} and at {}",
                       ops.at(static_cast<std::size_t>(edit.op)), edit.name.text(), edit.value,
                       fmt::join(edit.finalizers, ","), edit.if_born, edit.if_version);
  }

  Edit edit;
};

struct ListAndWatch : rc::state::Command<StoreModel, Cluster> {
  explicit ListAndWatch(const StoreModel& /*model*/) {}

  void run(const StoreModel& model, Cluster& cluster) const override {
    const StoreModel listed = cluster.listed();
    RC_ASSERT(listed.version == model.version);
    RC_ASSERT(listed.entries == model.entries);
    RC_ASSERT(cluster.watched() == model.entries);
  }
};

TEST(ObjectStoreModel, AnswersListsAndWatchesAgreeWithIt) {
  check_property(100, [] {
    Cluster cluster;
    rc::state::check(
        StoreModel(), cluster,
        rc::state::gen::execOneOfWithArgs<StoreWrite, StoreWrite, StoreWrite, ListAndWatch>());
  });
}

}  // namespace
}  // namespace stalemate::test
