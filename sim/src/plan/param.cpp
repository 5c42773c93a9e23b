#include "stalemate/sim/plan/param.hpp"

namespace stalemate::sim {

std::string_view Context::cluster() const {
  for (const Context* context = this; context != nullptr; context = context->outer) {
    const Value& named = context->siblings["cluster"];
    if (named.given()) return named.text();
  }
  const Layout::Names& clusters = layout.names("cluster");
  return clusters.size() == 1 ? std::string_view(*clusters.begin()) : std::string_view();
}

Param Param::required() && {
  is_required = true;
  return std::move(*this);
}

Param Param::implied_when_alone() && {
  is_implied_when_alone = true;
  return std::move(*this);
}

Param Param::counting_work() && {
  is_count_of_work = true;
  return std::move(*this);
}

Param Param::as_setting() && {
  is_setting = true;
  return std::move(*this);
}

Param Param::by_default(Value value) && {
  fallback = std::move(value);
  return std::move(*this);
}

Param Param::pool(std::vector<Value> drawn_from) && {
  values = std::move(drawn_from);
  return std::move(*this);
}

Param Param::drawn(Drawn often) && {
  how_often = often;
  return std::move(*this);
}

Param Param::between(std::int64_t low, std::int64_t high) && {
  least = low;
  most = high;
  return std::move(*this);
}

Param Param::checked_by(std::function<void(const Value&, const Context&)> rule) && {
  check = std::move(rule);
  return std::move(*this);
}

Param Param::only_with(std::string needed, std::function<bool(const Value& record)> is_there) && {
  needs = std::move(needed);
  has_effect = std::move(is_there);
  return std::move(*this);
}

Param Param::holding(std::function<void(PossibleValues&)> list_values) && {
  possible = std::move(list_values);
  return std::move(*this);
}

namespace param {

Param text(std::string name, std::string doc) {
  return {std::move(name), std::move(doc), Value::Type::text};
}

Param integer(std::string name, std::string doc) {
  return {std::move(name), std::move(doc), Value::Type::integer};
}

Param flag(std::string name, std::string doc) {
  return Param{std::move(name), std::move(doc), Value::Type::boolean}.pool({false, true});
}

Param duration(std::string name, std::string doc) {
  return {std::move(name), std::move(doc), Value::Type::duration};
}

Param choice(std::string name, std::string doc, std::vector<std::string> choices) {
  Param declared = text(std::move(name), std::move(doc)).pool({choices.begin(), choices.end()});
  declared.choices = std::move(choices);
  return declared;
}

Param reference(std::string name, std::string doc, Domain domain) {
  Param declared = text(std::move(name), std::move(doc));
  declared.domain = std::move(domain);
  return declared;
}

Param record(std::string name, std::string doc, std::vector<Param> fields) {
  Param declared{std::move(name), std::move(doc), Value::Type::record};
  declared.fields = std::move(fields);
  return declared;
}

Param document(std::string name, std::string doc) {
  return {std::move(name), std::move(doc), Value::Type::none};
}

Param list(std::string name, std::string doc, Param item) {
  Param declared{std::move(name), std::move(doc), Value::Type::list};
  declared.fields.push_back(std::move(item));
  return declared;
}

Param map(std::string name, std::string doc, Param item) {
  Param declared = record(std::move(name), std::move(doc), {std::move(item)});
  declared.is_map = true;
  return declared;
}

}  // namespace param

namespace {

Domain layout_domain(std::string sort, bool in_cluster) {
  const auto names = [sort, in_cluster](const Context& context) -> const Layout::Names& {
    return context.layout.names(sort, in_cluster ? context.cluster() : std::string_view());
  };
  return {std::move(sort),
          [names](const Context& context) {
            return std::vector<std::string>(names(context).begin(), names(context).end());
          },
          [names](const Context& context, std::string_view name) {
            return names(context).contains(name);
          }};
}

}  // namespace

Domain names_in_cluster(std::string sort) {
  return layout_domain(std::move(sort), true);
}

Domain names_in_world(std::string sort) {
  return layout_domain(std::move(sort), false);
}

std::vector<Value> pool_of(const Param& param, const Context& context) {
  if (!param.domain) return param.values;
  const std::vector<std::string> names =
      param.domain->pool ? param.domain->pool(context) : param.domain->names(context);
  return {names.begin(), names.end()};
}

}  // namespace stalemate::sim
