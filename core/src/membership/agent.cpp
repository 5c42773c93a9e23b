#include "stalemate/core/membership/agent.hpp"

#include "codec.hpp"
#include "stalemate/core/membership/gossip.hpp"
#include "stalemate/core/membership/timers.hpp"
#include "stalemate/core/probes.hpp"
#include "stalemate/runtime/backoff.hpp"

namespace stalemate::core {
namespace {

constexpr std::string_view services_on_disk = "agent/services/";
constexpr const char* left_on_disk = "agent/left";

/// How long a write waits for the sync that it causes before it answers anyway.
constexpr Duration sync_patience = 500ms;

Status validate(const LocalService& service, const LocalServices& present) {
  if (service.service.empty() || service.id.empty()) {
    return Error{Code::invalid, "a service needs a name and an ID"};
  }
  if (fold_case(service.id) == server_service) {
    return Error{Code::invalid, "the ID 'consul' is the leader's to register"};
  }
  std::set<std::string> taken{fold_case(liveness_check)};
  for (const CheckDefinition& check : service.checks) {
    if (!taken.insert(fold_case(check.id)).second) {
      return Error{Code::invalid, "the check ID " + check.id + " is taken"};
    }
  }
  if (service.checks.empty()) return Done{};
  const FullName own_key = service.key();
  for (const auto& [key, other] : present) {
    if (key.ns != own_key.ns || key == own_key) continue;
    for (const CheckDefinition& check : other.checks) {
      if (taken.contains(fold_case(check.id))) {
        return Error{Code::conflict, "the check ID " + check.id + " is another service's"};
      }
    }
  }
  return Done{};
}

}  // namespace

Agent::Agent(Process& process, AgentConfig config)
    : process_(process),
      config_(std::move(config)),
      servers_(process, config_.servers),
      joined_(process.read_disk(left_on_disk).empty()),
      disk_(process),
      sync_(servers_, config_.self.node(), state_),
      membership_(process) {
  for (const auto& [key, bytes] : process.read_disk(services_on_disk)) {
    process.reach(probe::agent_restored_state);
    auto service = decode_own<LocalService>(bytes);
    state_.services[service.key()] = std::move(service);
  }
  process.serve<AddService>(std::bind_front(&Agent::add, this));
  process.serve<RemoveService>(std::bind_front(&Agent::remove, this));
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
  process.spawn(follow_probes());
}

Task<Status> Agent::add(AddService request) {
  const FullName key = request.service.key();
  co_return co_await store(key, std::move(request.service));
}

Task<Status> Agent::remove(RemoveService request) {
  co_return co_await store({request.id.ns, fold_case(request.id.name)}, std::nullopt);
}

// The disk comes first, so that nothing is synced or listed that a crash could take back.
Task<Status> Agent::store(FullName key, std::optional<LocalService> service) {
  {
    const Mutex::Lock lock = co_await disk_.lock();
    const LocalService* present = find_in(state_.services, key);
    std::string file = std::string(services_on_disk) + encode(key);
    if (service) {
      if (const Status valid = validate(*service, state_.services); !valid) co_return valid;
      if (present != nullptr && *present == *service) co_return Done{};
      co_await process_.write_disk(std::move(file), encode(*service));
    } else {
      if (present == nullptr) co_return Error{Code::not_found, "there is no service " + key.text()};
      co_await process_.erase_disk(std::move(file));
    }
    const auto before = state_.services.extract(key);
    if (before) sync_.mark(before.mapped());
    if (service) sync_.mark(state_.services[key] = *service);
    process_.publish(before ? &before.mapped() : nullptr, service ? &*service : nullptr);
  }
  if (joined_) co_await sync_.pushed(sync_patience);
  co_return Done{};
}

std::vector<ListedCheck> Agent::checks_of(const std::string& allocation) const {
  std::vector<ListedCheck> listed;
  for (const auto& [key, service] : state_.services) {
    if (service.allocation != allocation) continue;
    for (const CheckDefinition& check : service.checks)
      listed.push_back({check, state_.status_of(check), service.service});
  }
  return listed;
}

Task<> Agent::follow_probes() {
  Stream stream = process_.open(config_.machine, WatchProbes{config_.machine_name});
  while (const Answer message = co_await stream.next()) {
    for (const auto& [target, status] : (*message)->as<ProbeResults>()->results) {
      state_.probes[target] = status;
      if (probed_) sync_.mark_checks_of(target);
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
