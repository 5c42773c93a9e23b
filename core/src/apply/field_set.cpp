#include "apply/field_set.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

namespace stalemate::core::manifest {
namespace {

/// Empty if it is no step. The JSON of a key or a value gets the spelling that ours has.
std::string canonical_step(const std::string& step) {
  if (step.starts_with("f:") || step.starts_with("i:")) return step;
  if (!step.starts_with("k:") && !step.starts_with("v:")) return {};
  // This JSON was inside a string, so no limit on nesting has seen it.
  constexpr int deepest = 20;
  bool too_deep = false;
  const auto watch_depth = [&](int depth, Json::parse_event_t, Json&) {
    too_deep = too_deep || depth > deepest;
    return !too_deep;
  };
  const Json value = Json::parse(step.substr(2), watch_depth, false);
  if (too_deep || value.is_discarded() || (step[0] == 'k' && !value.is_object())) return {};
  return step.substr(0, 2) + dump(value);
}

bool read_fields(const Json& json, FieldPath& path, FieldSet& fields) {
  if (!json.is_object()) return false;
  if (!path.empty() && (json.empty() || json.contains("."))) fields.insert(path);
  for (const auto& [step, inside] : json.items()) {
    if (step == ".") continue;
    path.push_back(canonical_step(step));
    if (path.back().empty() || !read_fields(inside, path, fields)) return false;
    path.pop_back();
  }
  return true;
}

std::string step_text(const std::string& step) {
  const std::string rest = step.substr(2);
  if (step[0] == 'f') return "." + rest;
  if (step[0] != 'k') return fmt::format("[{}{}]", step[0] == 'v' ? "=" : "", rest);
  const Json keys = Json::parse(rest);
  std::string text;
  for (const auto& [key, value] : keys.items())
    text += fmt::format("{}{}={}", text.empty() ? "" : ",", key, dump(value));
  return "[" + text + "]";
}

}  // namespace

Json to_fields_v1(const FieldSet& fields) {
  Json root = Json::object();
  for (auto path = fields.begin(); path != fields.end(); ++path) {
    Json* node = &root;
    for (const std::string& step : *path) node = &(*node)[step];
    *node = Json::object();
    // In the set's order, the fields inside one come straight after it.
    const auto next = std::next(path);
    if (next != fields.end() && std::ranges::mismatch(*path, *next).in1 == path->end())
      (*node)["."] = Json::object();
  }
  return root;
}

std::optional<FieldSet> from_fields_v1(const Json& json) {
  FieldSet fields;
  FieldPath path;
  if (!json.is_null() && !read_fields(json, path, fields)) return std::nullopt;
  return fields;
}

std::string path_text(const FieldPath& path) {
  std::string text;
  for (const std::string& step : path) text += step_text(step);
  return text;
}

FieldSet intersection_of(const FieldSet& one, const FieldSet& other) {
  FieldSet common;
  std::ranges::set_intersection(one, other, std::inserter(common, common.end()));
  return common;
}

void subtract(FieldSet& fields, const FieldSet& unwanted) {
  for (const FieldPath& path : unwanted) fields.erase(path);
}

}  // namespace stalemate::core::manifest
