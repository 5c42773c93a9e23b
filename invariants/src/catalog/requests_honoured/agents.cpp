// The writes that users send to an agent.
#include "catalog/catalog_checker.hpp"
#include "catalog/requests_honoured/registrations.hpp"
#include "common/request_checker.hpp"
#include "stalemate/records/agent_requests.hpp"

namespace stalemate::invariants {
namespace {

using core::CheckDefinition;
using core::CheckStatus;
using core::find_in;
using core::fold_case;
using core::FullName;
using core::LocalService;

struct HeldCheck {
  FullName owner;
  const CheckDefinition* check = nullptr;
};

HeldCheck held_by(const AgentLedger& agent, const FullName& id) {
  for (const auto& [key, service] : agent.services) {
    if (key.ns != id.ns) continue;
    for (const CheckDefinition& check : service.checks) {
      if (fold_case(check.id) == fold_case(id.name)) return {key, &check};
    }
  }
  return {};
}

FullName owner_key(const FullName& service) {
  return service.name.empty() ? core::own_node_key()
                              : FullName{service.ns, fold_case(service.name)};
}

bool has_owner(const AgentLedger& agent, const FullName& owner) {
  return owner.name.empty() || agent.services.contains(owner);
}

std::string owner_text(const FullName& owner) {
  return key_of(LocalService{owner.ns, owner.name});
}

/// Only a TTL check may take the ID of another service's, and only if that is not probed.
bool may_join(const AgentLedger& agent, const FullName& owner, const CheckDefinition& check) {
  if (fold_case(check.id) == fold_case(core::liveness_check)) return false;
  if (check.report->status == CheckStatus::maintenance) return false;
  if (check.id.empty() || check.name.empty()) return false;
  const bool has_ttl = check.report->ttl > 0s;
  const bool has_interval = check.probe_request->interval > 0s;
  if (has_ttl && has_interval) return false;
  if (!check.probe_request->protocol.empty() && !has_interval) return false;
  if (!check.is_probed() && !has_ttl) return false;
  const HeldCheck held = held_by(agent, {owner.ns, check.id});
  return held.check == nullptr || held.owner == owner ||
         (!check.is_probed() && !held.check->is_probed());
}

/// Its status is left out, since it may be that of the check which it replaced.
bool has_joined(const AgentLedger& agent, const FullName& owner, const CheckDefinition& asked) {
  const auto terms = [](const CheckDefinition& check) {
    return std::tie(check.id, check.name, check.target, check.report->ttl,
                    check.report->deregister_after, check.probe_request);
  };
  const HeldCheck held = held_by(agent, {owner.ns, asked.id});
  return held.check != nullptr && held.owner == owner && terms(*held.check) == terms(asked);
}

bool may_add(const AgentLedger& agent, const LocalService& service) {
  std::set<std::string> ids;
  return !service.id.empty() && !service.service.empty() &&
         fold_case(service.id) != core::server_service && may_describe_instance(*service.details) &&
         are_allowed(service.details->weights) &&
         std::ranges::all_of(service.checks, [&](const CheckDefinition& check) {
           return ids.insert(fold_case(check.id)).second && may_join(agent, service.key(), check);
         });
}

bool was_added(const AgentLedger& agent, const LocalService& asked, bool keeps_other_checks) {
  const LocalService* stored = find_in(agent.services, asked.key());
  if (stored == nullptr) return false;
  LocalService but_for_checks = *stored;
  but_for_checks.checks = asked.checks;
  return but_for_checks == asked &&
         (keeps_other_checks || stored->checks.size() == asked.checks.size()) &&
         std::ranges::all_of(asked.checks, [&](const CheckDefinition& check) {
           return has_joined(agent, asked.key(), check);
         });
}

std::optional<Terms> service_terms(const AgentLedger& agent, const Message& request) {
  if (const auto* add = request.as<core::AddService>()) {
    const auto asked = std::make_shared<const LocalService>(with_agent_defaults(add->service));
    return Terms{
        key_of(*asked), [&agent, asked] { return accept_if(may_add(agent, *asked)); },
        [&agent, asked, add] { return was_added(agent, *asked, add->keeps_other_checks); }};
  }
  if (const auto* removal = request.as<core::RemoveService>()) {
    const FullName key = owner_key(removal->id);
    const auto present = [&agent, key] { return !key.name.empty() && has_owner(agent, key); };
    return Terms{owner_text(key), [present] { return accept_if(present()); },
                 [present] { return !present(); }};
  }
  if (const auto* change = request.as<core::SetMaintenance>()) {
    const FullName owner = owner_key(change->service);
    const FullName id{owner.ns, core::maintenance_check_id(owner.name)};
    return Terms{
        owner_text(owner), [&agent, owner] { return accept_if(has_owner(agent, owner)); },
        [&agent, change, id] { return (held_by(agent, id).check != nullptr) == change->enabled; }};
  }
  return std::nullopt;
}

std::optional<Terms> check_terms(const AgentLedger& agent, const Message& request) {
  if (const auto* add = request.as<core::AddCheck>()) {
    const FullName owner = owner_key(add->service);
    return Terms{owner_text(owner),
                 [&agent, add, owner] {
                   return accept_if(has_owner(agent, owner) && may_join(agent, owner, add->check));
                 },
                 [&agent, add, owner] { return has_joined(agent, owner, add->check); }};
  }
  if (const auto* removal = request.as<core::RemoveCheck>()) {
    const auto present = [&agent, removal] { return held_by(agent, removal->id).check != nullptr; };
    return Terms{owner_text(held_by(agent, removal->id).owner),
                 [present] { return accept_if(present()); }, [present] { return !present(); }};
  }
  if (const auto* update = request.as<core::UpdateCheck>()) {
    const auto report = [&agent, update] {
      const CheckDefinition* check = held_by(agent, update->id).check;
      return check != nullptr ? *check->report : core::CheckReport();
    };
    return Terms{
        owner_text(held_by(agent, update->id).owner),
        [report, update] {
          return accept_if(report().ttl > 0s && update->status != CheckStatus::maintenance);
        },
        [report, update] { return report().status == update->status; }};
  }
  return std::nullopt;
}

class AgentRequests : public RequestChecker {
 public:
  using RequestChecker::RequestChecker;

 private:
  std::optional<Terms> terms_of(const Message& request, Address server) override {
    const AgentLedger* agent = agent_at(ledger().get<ledger::CatalogLedger>(), server);
    if (agent == nullptr) return std::nullopt;
    if (auto terms = service_terms(*agent, request)) return terms;
    return check_terms(*agent, request);
  }
};

}  // namespace

std::unique_ptr<sim::Checker> follow_agent_requests(const ledger::Ledger& ledger,
                                                    sim::Referee& referee) {
  return make<AgentRequests>(ledger, referee);
}

}  // namespace stalemate::invariants
