#include "stalemate/core/membership/agent.hpp"

#include <algorithm>
#include <ranges>

#include "codec.hpp"
#include "membership/local_edits.hpp"
#include "stalemate/core/catalog/probes.hpp"
#include "stalemate/core/membership/gossip.hpp"
#include "stalemate/core/membership/timers.hpp"
#include "stalemate/runtime/backoff.hpp"
#include "stored_records.hpp"

namespace stalemate::core {
namespace {

constexpr std::string_view services_on_disk = "agent/services/";
constexpr const char* left_on_disk = "agent/left";

/// How long a write waits for the sync that it causes before it answers anyway.
constexpr Duration sync_timeout = 500ms;

}  // namespace

template <class Request>
void Agent::serve_write() {
  process_.serve<Request>(std::bind_front(&Agent::write<Request>, this));
}

Agent::Agent(Process& process, AgentConfig config)
    : process_(process),
      config_(std::move(config)),
      servers_(process, config_.servers),
      joined_(process.read_disk(left_on_disk).empty()),
      disk_(process),
      sync_(servers_, config_.self.node(), state_),
      deadlines_(process, state_),
      membership_(process) {
  for (const auto& [key, bytes] : read_stored(process, services_on_disk)) {
    process.reach(probe::agent_restored_state);
    auto service = decode_own<LocalService>(bytes);
    deadlines_.follow(service.key(), &service);
    state_.services[service.key()] = std::move(service);
  }
  serve_write<AddService>();
  serve_write<RemoveService>();
  serve_write<AddCheck>();
  serve_write<RemoveCheck>();
  serve_write<UpdateCheck>();
  serve_write<SetMaintenance>();
  process.serve<DescribeAgent>([this](const DescribeAgent&) { return describe(); });
  process.serve<ListMembers>(std::bind_front(&Agent::list_members, this));
  process.serve<SetMembership>(std::bind_front(&Agent::set_membership, this));
  process.serve<ListServices>([this](const ListServices&) { return state_.services; });
  process.serve<ListChecks>(
      [this](const ListChecks& request) { return checks_of(request.allocation); });
  process.serve<WatchService>([this](const WatchService& request) {
    ServiceKey key = request.service;
    key.name.name = fold_case(key.name.name);
    const auto [watch, is_new] = watches_.try_emplace(key, key);
    if (is_new) process_.spawn(keep_view(&watch->second));
    return Done{};
  });
  process.recovered(std::views::values(state_.services));
  process.spawn(follow_probes());
  process.spawn(enforce_deadlines());
}

template <class Request>
Task<Status> Agent::write(Request request) {
  {
    const Mutex::Lock lock = co_await disk_.lock();
    Result<LocalEdits> edits = edits_for(std::move(request), state_.services, process_.wall_time());
    if (!edits) co_return edits.error();
    if (edits->empty()) co_return Done{};
    if (edits->size() > 1) process_.reach(probe::check_moved);
    for (LocalEdit& edit : *edits) co_await store(std::move(edit));
  }
  if (joined_) co_await sync_.pushed(sync_timeout);
  co_return Done{};
}

// The disk comes first, so that nothing is synced or listed that a crash could take back.
Task<> Agent::store(LocalEdit edit) {
  const LocalService* present = find_in(state_.services, edit.key);
  if (present != nullptr && *present == edit.service) {
    // To register it again is how a user has it put back in the catalog.
    sync_.mark(*present);
    co_return;
  }
  std::string file = std::string(services_on_disk) + encode(edit.key);
  if (edit.service) {
    co_await process_.write_disk(std::move(file), to_stored(encode(*edit.service)));
  } else {
    co_await process_.erase_disk(std::move(file));
  }
  const auto replaced = state_.services.extract(edit.key);
  const LocalService* before = replaced ? &replaced.mapped() : nullptr;
  const LocalService* after =
      edit.service ? &(state_.services[edit.key] = std::move(*edit.service)) : nullptr;
  if (edit.can_wait) {
    process_.reach(probe::sync_deferred);
  } else {
    if (before != nullptr) sync_.mark(*before);
    if (after != nullptr) sync_.mark(*after);
  }
  deadlines_.follow(edit.key, after);
  process_.publish(before, after);
}

Task<> Agent::enforce_deadlines() {
  for (;;) {
    co_await deadlines_.wait();
    const Mutex::Lock lock = co_await disk_.lock();
    // An update may have had the lock first.
    const std::optional<CheckDeadlines::Overdue> overdue = deadlines_.overdue();
    if (!overdue) continue;
    process_.reach(overdue->removes_service ? probe::failed_service_removed : probe::ttl_expired);
    LocalEdit edit = overdue->removes_service
                         ? LocalEdit{overdue->service}
                         : expiry_of(state_.services.at(overdue->service), overdue->check);
    co_await store(std::move(edit));
  }
}

NodeRecords Agent::describe() const {
  NodeRecords records{config_.self.node()};
  for (const auto& [key, service] : state_.services) {
    Register wanted = sync_.registration_of(service);
    if (wanted.instance) records.instances.push_back(std::move(*wanted.instance));
    records.checks.insert(records.checks.end(), wanted.checks.begin(), wanted.checks.end());
  }
  return records;
}

Task<Result<Members>> Agent::list_members(ListMembers request) {
  co_return co_await process_.call(config_.gossip, request);
}

std::vector<ListedCheck> Agent::checks_of(const std::string& allocation) const {
  std::vector<ListedCheck> listed;
  for (const auto& [key, service] : state_.services) {
    if (service.allocation != allocation) continue;
    if (listed.empty()) listed.reserve(service.checks.size());
    for (const CheckDefinition& check : service.checks)
      listed.push_back({check, state_.status_of(check), service.service});
  }
  // Consul lists them in a map, so a reader may rely on no order.
  if (listed.size() > 1) {
    const auto first = process_.ports().random("listing order", allocation) % listed.size();
    std::ranges::rotate(listed, listed.begin() + static_cast<std::ptrdiff_t>(first));
  }
  return listed;
}

Task<> Agent::follow_probes() {
  if (config_.machine == Address::nobody) {
    probed_ = true;
    restart_membership();
    co_return;
  }
  Stream stream = process_.open(config_.machine, WatchProbes{config_.machine_name});
  while (const Answer message = co_await stream.next()) {
    for (const auto& [target, status] : (*message)->as<ProbeResults>()->results) {
      state_.probes[target] = status;
      for (const auto& [key, service] : state_.services) {
        if (target != any_probe_target &&
            std::ranges::count(service.checks, target, &CheckDefinition::target) == 0)
          continue;
        if (probed_) sync_.mark(service);
        deadlines_.follow(key, &service);
      }
    }
    if (!std::exchange(probed_, true)) restart_membership();
  }
}

Task<Status> Agent::set_membership(SetMembership request) {
  const Mutex::Lock lock = co_await disk_.lock();
  if (request.joined == joined_) co_return Done{};
  if (request.joined) {
    co_await process_.erase_disk(left_on_disk);
  } else {
    co_await process_.write_disk(left_on_disk, "");
  }
  joined_ = request.joined;
  if (probed_) restart_membership();
  co_return Done{};
}

void Agent::restart_membership() {
  membership_.cancel();
  membership_.spawn(announce(joined_ ? MemberState::alive : MemberState::left));
  if (joined_) membership_.spawn(sync_.run());
}

Task<> Agent::announce(MemberState state) {
  Member self = config_.self;
  self.state = state;
  Backoff backoff(500ms);
  for (;;) {
    Stream stream = process_.open(
        config_.gossip, Announce{self, {process_.ports().incarnation(), ++announcements_}});
    const Instant opened = process_.now();
    if ((co_await stream.next()).failed_with(Code::expired)) co_return;
    co_await process_.sleep(backoff.next_after(process_.now() - opened));
  }
}

Task<> Agent::keep_view(ServiceView* view) {
  Backoff backoff(500ms);
  for (;;) {
    Result<ServiceView> answer =
        co_await servers_.call(QueryService{view->service, view->index, view->epoch, watch_wait},
                               watch_wait + default_call_timeout);
    if (!answer) {
      co_await process_.sleep(backoff.next());
      continue;
    }
    backoff.reset();
    if (*answer == *view) continue;
    std::swap(*view, *answer);
    process_.publish(answer->index == 0 ? nullptr : &*answer, view);
  }
}

}  // namespace stalemate::core
