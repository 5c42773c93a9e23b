#include "volumes/claim_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;

class PodsHaveIdentity : public SetChecker {
 public:
  PodsHaveIdentity(const ledger::Ledger& ledger, sim::Referee& referee)
      : SetChecker(ledger, referee) {
    watch(&PodsHaveIdentity::on_object);
  }

 private:
  void on_object(const ObjectChange& change) {
    if (change.before != nullptr || change.writer.process != sets().controller) return;
    const Object& pod = *change.after->object;
    if (pod.key.kind != core::pod_kind) return;
    const auto states = objects().controller_states(pod);
    if (states.empty() || states.back()->key.kind != core::stateful_set_kind) return;
    referee().premise_held();
    const core::StatefulSetSpec& set = set_spec(*states.back());
    const auto& spec = pod.spec.as<core::PodSpec>();
    if (spec.hostname != pod.name() || spec.subdomain != set.service_name ||
        pod.label(core::pod_name_label) != pod.name()) {
      referee().report(
          {.what = "a pod was made without its identity",
           .keys = {key_of(pod.key)},
           .expected = fmt::format("{0}.{1}, labelled {0}", pod.name(), set.service_name),
           .actual = fmt::format("{}.{}, labelled {}", spec.hostname, spec.subdomain,
                                 pod.label(core::pod_name_label))});
    }
    for (const core::ClaimTemplate& from : set.claims) {
      const core::ObjectKey key = claim_key(from, pod);
      const bool existed =
          std::ranges::any_of(objects().states_of(key),
                              [](const ObjectPtr& claim) { return claim && !claim->deleted; });
      if (existed && std::ranges::count(spec.claims, from.name) > 0) continue;
      referee().report({.what = "a pod was made without its claim",
                        .keys = {key_of(pod.key), key_of(key)},
                        .expected = "a volume of " + key.text(),
                        .actual = existed ? "no such volume" : "no such claim"});
    }
  }
};

}  // namespace

std::unique_ptr<sim::Checker> check_pods_have_identity(const ledger::Ledger& ledger,
                                                       sim::Referee& referee) {
  return make<PodsHaveIdentity>(ledger, referee);
}

}  // namespace stalemate::invariants
