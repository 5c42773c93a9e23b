#include "samples/values.hpp"

#include <algorithm>
#include <limits>

#include <re2/re2.h>

namespace stalemate::aimed {
namespace {

constexpr std::size_t most_choices = 3;

std::vector<Json> other_numbers(const Json& value, const Json& schema, const std::string& name) {
  const auto bound = [&](const char* key, std::int64_t otherwise) {
    const Json given = member(schema, key);
    constexpr double largest = 1e15;
    return given.is_number()
               ? static_cast<std::int64_t>(std::clamp(given.get<double>(), -largest, largest))
               : otherwise;
  };
  const std::int64_t least = bound("minimum", 0);
  const std::int64_t most = bound("maximum", std::numeric_limits<std::int32_t>::max());
  const std::int64_t step = std::max<std::int64_t>(bound("multipleOf", 1), 1);
  const bool is_port = RE2::PartialMatch(name, "(?i)port$");
  const std::int64_t usual =
      value.is_number() ? value.get<std::int64_t>()
                        : bound("default", std::max<std::int64_t>(least, is_port ? 8079 : 1));
  if (usual > most) return {};
  std::vector<std::int64_t> wanted{usual < most ? usual + step : usual - step};
  if (is_count(name)) wanted.insert(wanted.end(), {usual - step, 0});
  std::vector<Json> numbers;
  for (const std::int64_t number : wanted) {
    if (number >= least && number <= most && number != usual &&
        std::ranges::count(numbers, Json(number)) == 0)
      numbers.emplace_back(number);
  }
  return numbers;
}

/// The next version, size or interval, as a rule.
std::string next_text(const std::string& text, const std::string& name) {
  static const RE2 last_number(R"((?s)(.*\D|)(\d{1,9})(\D*))");
  std::string before;
  std::string after;
  if (std::int64_t number = 0; RE2::FullMatch(text, last_number, &before, &number, &after))
    return before + std::to_string(number + 1) + after;
  if (!RE2::PartialMatch(name, "(?i)image$")) return text.empty() ? "example" : text + "-2";
  return text.substr(0, text.find(':')) + ":2";
}

std::string made_up_text(const Json& schema, const std::string& name) {
  if (member(schema, "x-kubernetes-int-or-string") == true) return "1";
  if (RE2::PartialMatch(name, "(?i)(memory|storage|size)$")) return "1Gi";
  if (RE2::PartialMatch(name, "(?i)(interval|period|duration)$")) return "5m";
  if (RE2::PartialMatch(name, "(?i)version$")) return "2.0.0";
  return RE2::PartialMatch(name, "(?i)image$") ? "example:2" : "example";
}

}  // namespace

Json member(const Json& object, const std::string& name) {
  return object.is_object() ? object.value(name, Json()) : Json();
}

bool is_count(const std::string& name) {
  static const RE2 count(
      R"((?i).*(replicas|size|count|instances|members|nodes|shards|workers|parallelism))");
  return RE2::FullMatch(name, count);
}

std::vector<Json> other_values(const Json& value, const Json& schema, const std::string& name) {
  const Json usual = value.is_null() ? member(schema, "default") : value;
  const Json type = member(schema, "type");
  if (const Json choices = member(schema, "enum"); choices.is_array()) {
    std::vector<Json> others;
    std::ranges::copy_if(choices, std::back_inserter(others),
                         [&](const Json& one) { return one != usual && one != ""; });
    others.resize(std::min(others.size(), most_choices));
    return others;
  }
  if (usual.is_boolean() || type == "boolean") return {usual != true};
  if (usual.is_number_integer() || type == "integer") return other_numbers(value, schema, name);
  if (usual.is_number()) return {usual.get<double>() + 1};
  if (usual.is_string()) return {next_text(usual.get<std::string>(), name)};
  if (const Json example = member(schema, "example"); !example.is_null()) return {example};
  if (type == "string" || member(schema, "x-kubernetes-int-or-string") == true)
    return {made_up_text(schema, name)};
  return {};
}

Json least_value(const Json& schema, const std::string& name) {
  const Json type = member(schema, "type");
  if (type == "array") {
    const Json item = least_value(member(schema, "items"), name);
    return item.is_null() ? Json::array() : Json::array({item});
  }
  if (type != "object") {
    const std::vector<Json> values = other_values(nullptr, schema, name);
    return values.empty() ? Json() : values.front();
  }
  Json object = Json::object();
  for (const Json& required : member(schema, "required")) {
    const auto key = required.get<std::string>();
    object[key] = least_value(member(member(schema, "properties"), key), key);
  }
  return object;
}

}  // namespace stalemate::aimed
