#include "objects/field_errors.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "stalemate/core/objects/names.hpp"

namespace stalemate::core {
namespace {

std::string shown_value(const manifest::Json& value) {
  constexpr std::size_t longest = 100;
  return value.is_null() ? R"("")" : fmt::format("{:.{}}", manifest::dump(value), longest);
}

}  // namespace

void FieldErrors::add(std::string_view path, std::string_view fault, std::string_view detail) {
  constexpr std::size_t most_faults = 100;
  if (faults_.size() == most_faults) return;
  faults_.push_back(fmt::format("{}: {}{}{}", path, fault, detail.empty() ? "" : ": ", detail));
}

void FieldErrors::required(std::string_view path, std::string_view detail) {
  add(path, "Required value", detail);
}

void FieldErrors::invalid(std::string_view path, const Json& value, std::string_view detail) {
  add(path, "Invalid value: " + shown_value(value), detail);
}

void FieldErrors::duplicate(std::string_view path, const Json& value) {
  add(path, "Duplicate value", shown_value(value));
}

void FieldErrors::not_found(std::string_view path, const Json& value) {
  add(path, "Not found", shown_value(value));
}

void FieldErrors::forbidden(std::string_view path, std::string_view detail) {
  add(path, "Forbidden", detail);
}

void FieldErrors::too_long(std::string_view path, std::size_t most_bytes) {
  add(path, "Too long", fmt::format("may not be more than {} bytes", most_bytes));
}

void FieldErrors::too_many(std::string_view path, std::size_t most_items) {
  add(path, "Too many", fmt::format("must have at most {} items", most_items));
}

void FieldErrors::check_choice(std::string_view path, const Json& value,
                               std::initializer_list<std::string_view> choices) {
  if (std::ranges::count(choices, text_in(value)) > 0) return;
  add(path, "Unsupported value: " + shown_value(value),
      fmt::format(R"(supported values: "{}")",
                  fmt::join(choices.begin(), choices.end(), R"(", ")")));
}

void FieldErrors::check_unchanged(std::string_view path, const Json& value, const Json& stored) {
  if (value != stored) invalid(path, value, "field is immutable");
}

void FieldErrors::check_not_negative(std::string_view path, const Json& value) {
  if (value.is_number() && value < 0) invalid(path, value, "must be greater than or equal to 0");
}

void FieldErrors::check_port(std::string_view path, const Json& value) {
  if (value.is_number() && (value < 1 || value > 65'535))
    invalid(path, value, "must be between 1 and 65535, inclusive");
}

void FieldErrors::check_labels(std::string_view path, const Json& labels) {
  if (!labels.is_object()) return;
  for (const auto& [key, value] : labels.items()) {
    check_qualified_name(path, key);
    if (!is_label_value(text_in(value)))
      invalid(path, value, "a label's value is at most 63 letters, digits, '-', '_' or '.'");
  }
}

void FieldErrors::check_label_selector(const std::string& path, const Json& selector) {
  check_labels(path + ".matchLabels", member_of(selector, "matchLabels"));
  std::size_t index = 0;
  for (const Json& expression : member_of(selector, "matchExpressions")) {
    const std::string at = item_path(path + ".matchExpressions", index++);
    const std::string_view verb = text_in(member_of(expression, "operator"));
    const Json& values = member_of(expression, "values");
    if (verb == "In" || verb == "NotIn") {
      if (values.empty()) required(at + ".values", "In and NotIn need values");
    } else if (verb == "Exists" || verb == "DoesNotExist") {
      if (!values.empty()) forbidden(at + ".values", "Exists and DoesNotExist take no values");
    } else {
      invalid(at + ".operator", verb, "not a valid selector operator");
    }
    check_qualified_name(at + ".key", member_of(expression, "key"));
    for (std::size_t i = 0; values.is_array() && i < values.size(); ++i) {
      if (!is_label_value(text_in(values[i])))
        invalid(item_path(at + ".values", i), values[i], "no label can have this value");
    }
  }
}

void FieldErrors::check_dns_label(std::string_view path, const Json& value) {
  if (!is_dns_label(text_in(value))) invalid(path, value, "must be a lowercase RFC 1123 label");
}

void FieldErrors::check_dns_subdomain(std::string_view path, const Json& value) {
  if (!is_dns_subdomain(text_in(value)))
    invalid(path, value, "must be a lowercase RFC 1123 subdomain");
}

void FieldErrors::check_qualified_name(std::string_view path, const Json& value) {
  if (is_qualified_name(text_in(value))) return;
  invalid(path, value,
          "must be at most 63 letters, digits, '-', '_' or '.', which may follow a domain and '/'");
}

Status FieldErrors::status(const Object& object) const {
  if (empty()) return Done{};
  return Error{Code::invalid,
               fmt::format("{} is invalid: {}", object.key.text(), fmt::join(faults_, "; "))};
}

std::string item_path(std::string_view list, std::size_t index) {
  return fmt::format("{}[{}]", list, index);
}

}  // namespace stalemate::core
