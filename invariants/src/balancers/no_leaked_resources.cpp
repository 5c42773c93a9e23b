
#include "balancers/balancer_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::CloudResource;
using core::CloudType;

/// Knows nothing of how parts are named. A Service claims the parts that it needs by their type,
/// their owner and what uses them, and whatever nobody claims has leaked.
class NoLeakedResources : public BalancerChecker {
 public:
  NoLeakedResources(const ledger::Ledger& ledger, sim::Referee& referee)
      : BalancerChecker(ledger, referee) {
    watch(&NoLeakedResources::on_change);
  }

  void at_rest() override {
    if (is_excused(balancers().controller)) return;
    claimed_.clear();
    by_owner_.clear();
    for (const auto& [key, part] : *balancers().cloud) by_owner_[part.owner].push_back(&part);

    for (const auto& [name, service] : objects().store->of_kind(core::service_kind)) {
      const auto& spec = service->spec.as<core::ServiceSpec>();
      if (!service->deleted && spec.type == core::ServiceType::load_balancer) claim(*service, spec);
    }
    const auto& stripped = balancers().stripped_services;
    for (const auto& [key, part] : *balancers().cloud) {
      if (claimed_.contains(&part)) continue;
      if (part.shared() ? !stripped.empty() : stripped.contains(part.owner)) continue;
      sim::Violation violation{.what = "a cloud resource is left that no Service wants",
                               .keys = {key_of(part)},
                               .expected = "it deleted",
                               .actual = "it still there: " + part.describe()};
      // The last Service to use a shared part is the one that should have deleted it.
      const core::FullName* service =
          part.shared() ? core::find_in(last_users_, key) : &part.service;
      if (service != nullptr)
        violation.keys.push_back(key_of(core::ObjectKey{core::service_kind, *service}));
      referee().report(std::move(violation));
    }
  }

 private:
  using Parts = std::vector<const CloudResource*>;

  void on_change(const ChangeOf<CloudResource>& change) {
    const CloudResource& part = *change.latest();
    for (const core::CloudKey& used : part.uses) last_users_[used] = part.service;
  }

  Parts used_by(const CloudResource* user) const {
    Parts used;
    if (user == nullptr) return used;
    const core::CloudResources& cloud = *balancers().cloud;
    for (const core::CloudKey& key : user->uses) {
      if (const auto found = cloud.find(key); found != cloud.end()) used.push_back(&found->second);
    }
    return used;
  }

  void claim(const core::Object& service, const core::ServiceSpec& spec) {
    referee().premise_held();
    const auto need = [&](const Parts& among, CloudType type, core::Uid owner,
                          const std::vector<int>& ports = {}) -> const CloudResource* {
      for (const CloudResource* part : among) {
        if (part->key.type != type || part->owner != owner || part->ports != ports) continue;
        if (claimed_.insert(part).second || part->shared()) return part;
      }
      referee().report({.what = "a load balancer lacks a part that its Service wants",
                        .keys = {key_of(service.key)},
                        .expected = fmt::format("a {} to suit: {}", to_text(type), spec.describe()),
                        .actual = "none"});
      return nullptr;
    };
    const Parts& own = by_owner_[service.uid];
    const Parts under_rule =
        used_by(need(own, CloudType::forwarding_rule, service.uid, spec.ports));
    need(under_rule, CloudType::address, service.uid);
    const Parts under_backend = used_by(
        need(under_rule, spec.internal ? CloudType::backend_service : CloudType::target_pool,
             service.uid));
    const bool local = spec.traffic_policy == core::TrafficPolicy::local;
    need(under_backend, CloudType::health_check, local ? service.uid : core::Uid{});
    need(under_backend, CloudType::firewall, local ? service.uid : core::Uid{});
    need(own, CloudType::firewall, service.uid, spec.ports);
  }

  std::map<core::CloudKey, core::FullName> last_users_;
  std::map<core::Uid, Parts> by_owner_;
  std::set<const CloudResource*> claimed_;  // Never iterated.
};

}  // namespace

std::unique_ptr<sim::Checker> check_no_leaked_resources(const ledger::Ledger& ledger,
                                                        sim::Referee& referee) {
  return make<NoLeakedResources>(ledger, referee);
}

}  // namespace stalemate::invariants
