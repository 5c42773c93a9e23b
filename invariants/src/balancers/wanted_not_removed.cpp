#include "balancers/balancer_checker.hpp"

namespace stalemate::invariants {
namespace {

class CloudRemovals : public BalancerChecker {
 public:
  CloudRemovals(const ledger::Ledger& ledger, sim::Referee& referee)
      : BalancerChecker(ledger, referee) {
    watch(&CloudRemovals::on_cloud_resource);
  }

 private:
  void on_cloud_resource(const ChangeOf<core::CloudResource>& change) {
    if (change.after != nullptr || change.before->shared()) return;
    referee().premise_held();
    const core::CloudResource& part = *change.before;
    const core::ObjectKey key{core::service_kind, part.service};
    const core::ObjectPtr now = objects().store->find(key);
    if (!now || now->uid != part.owner) return;
    // Every balancer has these. Which others it has depends on its shape.
    const bool any_shape = part.key.type == core::CloudType::address ||
                           part.key.type == core::CloudType::forwarding_rule;
    const auto& latest = now->spec.as<core::ServiceSpec>();
    const auto wants_it = [&](const core::ObjectPtr& service) {
      const auto& spec = service->spec.as<core::ServiceSpec>();
      return !service->deleted && spec.type == core::ServiceType::load_balancer &&
             (any_shape ||
              (spec.internal == latest.internal && spec.traffic_policy == latest.traffic_policy));
    };
    if (!std::ranges::all_of(objects().states_of(key, part.owner), wants_it)) return;
    referee().report({.what = "a controller deleted a cloud resource that was wanted",
                      .keys = {key_of(part), key_of(key)},
                      .expected = "it kept " + part.describe(),
                      .actual = "it deleted by " + ledger().name_of(change.writer.process)});
  }
};

}  // namespace

std::unique_ptr<sim::Checker> watch_cloud_removals(const ledger::Ledger& ledger,
                                                   sim::Referee& referee) {
  return make<CloudRemovals>(ledger, referee);
}

}  // namespace stalemate::invariants
