#include <charconv>

#include "rules/document_rules.hpp"
#include "rules/rules.hpp"

namespace stalemate::core {
namespace {

void check_count_or_percentage(DocumentWrite& budget, const char* path) {
  const manifest::Json& value = budget.at(path);
  if (!value.is_string()) return budget.errors.check_not_negative(path, value);
  const std::string_view text = text_in(value);
  unsigned percent = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), percent);
  if (failure != std::errc() || text.substr(end - text.data()) != "%") {
    budget.errors.invalid(path, value, "must be a number, or a percentage such as 50%");
  } else if (percent > 100) {
    budget.errors.invalid(path, value, "must not be greater than 100%");
  }
}

void disruption_budget_rule(DocumentWrite& budget) {
  if (!budget.at("spec.minAvailable").is_null() && !budget.at("spec.maxUnavailable").is_null())
    budget.errors.invalid("spec", budget.at("spec"),
                          "minAvailable and maxUnavailable cannot be both set");
  check_count_or_percentage(budget, "spec.minAvailable");
  check_count_or_percentage(budget, "spec.maxUnavailable");
  budget.errors.check_label_selector("spec.selector", budget.at("spec.selector"));
  constexpr const char* policy = "spec.unhealthyPodEvictionPolicy";
  if (!budget.at(policy).is_null())
    budget.errors.check_choice(policy, budget.at(policy), {"AlwaysAllow", "IfHealthyBudget"});
}

Status admit_disruption_status(Object& budget, const Object& /*stored*/) {
  const manifest::Json status = manifest::from_json_text(budget.status.as<JsonText>());
  FieldErrors errors;
  check_conditions(errors, status);
  for (const char* count :
       {"disruptionsAllowed", "currentHealthy", "desiredHealthy", "expectedPods"})
    errors.check_not_negative(std::string("status.") + count, member_of(status, count));
  return errors.status(budget);
}

}  // namespace

void add_disruption_budget_rules(Kind& kind) {
  kind.admit = std::bind_front(admit_document, disruption_budget_rule);
  kind.any_path_segment_is_a_name = true;
  kind.admit_status = admit_disruption_status;
}

}  // namespace stalemate::core
