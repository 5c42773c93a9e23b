#include "rules/document_rules.hpp"
#include "rules/rules.hpp"

namespace stalemate::core {
namespace {

void lease_rule(DocumentWrite& lease) {
  // These belong to coordinated leader election, which is off by default.
  manifest::Json& spec = lease.content["spec"];
  if (spec.is_null()) spec = manifest::Json::object();
  spec.erase("strategy");
  spec.erase("preferredHolder");
  const manifest::Json& seconds = member_of(spec, "leaseDurationSeconds");
  if (seconds.is_number() && seconds <= 0)
    lease.errors.invalid("spec.leaseDurationSeconds", seconds, "must be greater than 0");
  lease.errors.check_not_negative("spec.leaseTransitions", member_of(spec, "leaseTransitions"));
}

}  // namespace

void add_lease_rules(Kind& kind) {
  kind.admit = std::bind_front(admit_document, lease_rule);
}

}  // namespace stalemate::core
