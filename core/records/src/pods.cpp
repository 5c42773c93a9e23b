#include "stalemate/records/pods.hpp"

namespace stalemate::core {

bool LabelSelector::matches(const Labels& given) const {
  const auto holds = [&](const Expression& expression) {
    const auto label = given.find(expression.key);
    const bool by_value =
        expression.op == SelectorOperator::in || expression.op == SelectorOperator::not_in;
    const bool found = label != given.end() &&
                       (!by_value || std::ranges::count(expression.values, label->second) > 0);
    return found ==
           (expression.op == SelectorOperator::in || expression.op == SelectorOperator::exists);
  };
  return std::ranges::includes(given, labels) && std::ranges::all_of(expressions, holds);
}

const Condition* find_condition(const std::vector<Condition>& conditions, std::string_view type) {
  const auto found = std::ranges::find(conditions, type, &Condition::type);
  return found == conditions.end() ? nullptr : &*found;
}

bool condition_holds(const std::vector<Condition>& conditions, std::string_view type) {
  const Condition* condition = find_condition(conditions, type);
  return condition != nullptr && condition->holds();
}

std::string PodSpec::describe() const {
  return "template " + pod_template.image;
}

std::string PodStatus::describe() const {
  if (finished()) return phase == PodPhase::succeeded ? "succeeded" : "failed";
  return ready ? "ready" : "not ready";
}

std::string_view node_of(const Object& pod) {
  const PodTemplate& spec = pod.spec.as<PodSpec>().pod_template;
  return spec.bound ? spec.node : pod.status.as<PodStatus>().bound_to;
}

std::vector<std::string> claims_of(const Object& pod) {
  const auto& spec = pod.spec.as<PodSpec>();
  std::vector<std::string> names = spec.pod_template.claims;
  for (const std::string& volume : spec.claims) names.push_back(volume + "-" + pod.name());
  return names;
}

}  // namespace stalemate::core
