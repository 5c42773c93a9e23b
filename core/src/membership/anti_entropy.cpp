#include "stalemate/core/membership/anti_entropy.hpp"

#include "stalemate/core/catalog/catalog.hpp"
#include "stalemate/core/catalog/probes.hpp"
#include "stalemate/core/membership/timers.hpp"
#include "stalemate/runtime/backoff.hpp"

namespace stalemate::core {
namespace {

template <class Entry>
FullName local_key(const Entry& entry) {
  return {entry.ns, fold_case(entry.id)};
}

template <class Entry>
std::map<FullName, Entry> by_local_key(std::vector<Entry> entries) {
  std::map<FullName, Entry> map;
  for (Entry& entry : entries) map[local_key(entry)] = std::move(entry);
  return map;
}

/// Takes the entry out of `listed`, and says whether it was there as it should be.
template <class Entry>
bool tick_off(std::map<FullName, Entry>& listed, const Entry& wanted) {
  const auto found = listed.extract(local_key(wanted));
  return found && same_content(&found.mapped(), wanted);
}

Shared<CheckDetails> details_of(const CheckDefinition& check) {
  const CheckReport& report = *check.report;
  if (check.is_probed()) {
    if (!check.probe_request) return {};
    return CheckDetails{.notes = report.notes, .type = fold_case(check.probe_request->protocol)};
  }
  return CheckDetails{report.notes, report.output, report.ttl > 0s ? "ttl" : "maintenance"};
}

}  // namespace

AntiEntropy::AntiEntropy(ServerList& servers, Node node, const LocalState& state)
    : servers_(servers),
      process_(servers.process()),
      node_(std::move(node)),
      state_(state),
      changed_(process_) {}

void AntiEntropy::mark(const LocalService& service) {
  marked_services_.insert(service.key());
  for (const CheckDefinition& check : service.checks) {
    marked_checks_.insert({service.ns, fold_case(check.id)});
  }
  changed_.notify();
}

Task<> AntiEntropy::pushed(Duration timeout) {
  const Instant deadline = process_.now() + timeout;
  while (pushing_ || !marked_services_.empty()) {
    if (!co_await changed_.wait_until(deadline)) break;
  }
}

Task<> AntiEntropy::run() {
  Backoff backoff(1s);
  for (;;) {
    Status synced = co_await mark_differences();
    const Instant next_full_sync =
        process_.now() + full_sync_interval + process_.jitter(full_sync_interval, "full-sync");
    while (synced && process_.now() < next_full_sync) {
      if (!node_marked_ && marked_services_.empty() && marked_checks_.empty()) {
        backoff.reset();
        co_await changed_.wait_until(next_full_sync);
        continue;
      }
      pushing_ = true;
      synced = co_await push_marked();
      pushing_ = false;
      changed_.notify();
    }
    if (synced) continue;
    // Nobody knows what a failed write did, so the retry is a full sync.
    process_.reach(probe::agent_sync_failed);
    co_await process_.sleep(backoff.next());
  }
}

Register AntiEntropy::registration_of(const LocalService& service) const {
  Register request{.node = node_, .skip_node_update = true};
  const auto* overridden = find_in(overridden_tags_, service.key());
  const bool yields =
      overridden != nullptr && service.details->tag_override && overridden->first == service.tags;
  const Tags& tags = yields ? overridden->second : service.tags;
  if (!service.is_node()) {
    request.instance = {"",           node_.name, service.ns,     service.id, service.service,
                        service.port, tags,       service.details};
  }
  for (const CheckDefinition& check : service.checks) {
    request.checks.push_back({"", node_.name, service.ns, check.id, check.name, service.id,
                              state_.status_of(check), details_of(check), service.service, tags});
  }
  return request;
}

void AntiEntropy::adopt_tags(const std::map<FullName, Instance>& listed) {
  overridden_tags_.clear();
  for (const auto& [key, service] : state_.services) {
    const Instance* instance = service.details->tag_override ? find_in(listed, key) : nullptr;
    if (instance == nullptr || instance->tags == service.tags) continue;
    process_.reach(probe::tags_overridden);
    overridden_tags_[key] = {service.tags, instance->tags};
  }
}

Task<Status> AntiEntropy::mark_differences() {
  Result<NodeRecords> listed = co_await servers_.call(GetNode{node_.name});
  if (!listed) co_return listed.error();
  node_marked_ = !listed->node || !same_content(&*listed->node, node_);
  auto instances = by_local_key(std::move(listed->instances));
  auto checks = by_local_key(std::move(listed->checks));
  adopt_tags(instances);

  for (const auto& [key, service] : state_.services) {
    const Register wanted = registration_of(service);
    bool in_sync = !wanted.instance || tick_off(instances, *wanted.instance);
    for (const Check& check : wanted.checks) in_sync = tick_off(checks, check) && in_sync;
    if (!in_sync && marked_services_.insert(key).second)
      process_.reach(probe::catalog_loss_repaired);
  }

  // These two are the leader's.
  const std::string shared_namespace(default_namespace);
  instances.erase({shared_namespace, std::string(server_service)});
  checks.erase({shared_namespace, fold_case(liveness_check)});
  if (!instances.empty() || !checks.empty()) process_.reach(probe::stray_removed);
  for (const auto& [key, stray] : instances) marked_services_.insert(key);
  for (const auto& [key, stray] : checks) marked_checks_.insert(key);
  co_return Done{};
}

// A mark is taken off before its write, so a change made meanwhile puts it back.
Task<Status> AntiEntropy::push_marked() {
  if (std::exchange(node_marked_, false)) {
    if (const Status written = co_await servers_.call(Register{node_}); !written) co_return written;
  }
  Status outcome = Done{};
  for (const FullName& key : std::exchange(marked_services_, {})) {
    if (const Status pushed = co_await push_service(key); !pushed) outcome = pushed;
    if (!outcome && !outcome.error().definite()) co_return outcome;
  }
  for (const FullName& key : std::exchange(marked_checks_, {})) {
    if (const Status dropped = co_await drop_check(key); !dropped) outcome = dropped;
    if (!outcome && !outcome.error().definite()) co_return outcome;
  }
  co_return outcome;
}

Task<Status> AntiEntropy::push_service(FullName key) {
  if (const LocalService* service = find_in(state_.services, key)) {
    co_return co_await servers_.call(registration_of(*service));
  }
  // The node's own checks go one by one. To name no instance would remove the whole node.
  if (key == own_node_key()) co_return Done{};
  overridden_tags_.erase(key);
  co_return co_await servers_.call(
      Deregister{.node = node_.name, .ns = key.ns, .instance = key.name});
}

Task<Status> AntiEntropy::drop_check(FullName key) {
  for (const auto& [service_key, service] : state_.services) {
    if (service.ns != key.ns) continue;
    for (const CheckDefinition& check : service.checks) {
      if (fold_case(check.id) == key.name) co_return Done{};
    }
  }
  co_return co_await servers_.call(Deregister{.node = node_.name, .ns = key.ns, .check = key.name});
}

}  // namespace stalemate::core
