#include "kubernetes/tables/columns.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <ctime>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "kubernetes/resources.hpp"
#include "kubernetes/tables/json_path.hpp"

namespace stalemate::api::kubernetes {
namespace {

using manifest::member_of;
using manifest::text_in;

/// Since the epoch.
std::optional<std::int64_t> seconds_of(const Json& time) {
  const std::string text(text_in(time));
  std::tm parts{};
  const char* rest = ::strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &parts);
  if (rest == nullptr) return std::nullopt;
  rest += std::strspn(rest, ".0123456789");
  if (::strptime(rest, "%z", &parts) == nullptr) return std::nullopt;
  const std::int64_t offset = parts.tm_gmtoff;
  return ::timegm(&parts) - offset;
}

/// The longer it is, the coarser.
std::string duration_text(std::int64_t seconds) {
  struct Scale {
    std::int64_t below;
    std::int64_t unit;
    char letter;
    /// Zero if the rest is not shown.
    std::int64_t small_unit = 0;
    char small_letter = 0;
  };
  constexpr std::int64_t minute = 60;
  constexpr std::int64_t hour = 60 * minute;
  constexpr std::int64_t day = 24 * hour;
  constexpr std::int64_t year = 365 * day;
  constexpr auto scales = std::to_array<Scale>({{2 * minute, 1, 's'},
                                                {10 * minute, minute, 'm', 1, 's'},
                                                {3 * hour, minute, 'm'},
                                                {8 * hour, hour, 'h', minute, 'm'},
                                                {2 * day, hour, 'h'},
                                                {8 * day, day, 'd', hour, 'h'},
                                                {2 * year, day, 'd'},
                                                {8 * year, year, 'y', day, 'd'}});
  if (seconds < 0) return seconds < -1 ? "<invalid>" : "0s";
  for (const Scale& scale : scales) {
    if (seconds >= scale.below) continue;
    const std::int64_t rest = scale.small_unit == 0 ? 0 : seconds % scale.unit / scale.small_unit;
    return fmt::format("{}{}{}", seconds / scale.unit, scale.letter,
                       rest == 0 ? "" : fmt::format("{}{}", rest, scale.small_letter));
  }
  return fmt::format("{}y", seconds / year);
}

/// A value of another type than the column's is null, except in a column of strings.
Json printer_cell(const core::PrinterColumn& column, const Row& row) {
  const Json value = first_match(row.object, column.json_path);
  if (value.is_null()) return value;
  if (column.type == "string") return value.is_string() ? value : Json(to_text(value));
  if (column.type == "date") {
    if (!value.is_string()) return nullptr;
    return seconds_of(value) ? row.age(value) : "<invalid>";
  }
  if (column.type == "boolean" ? !value.is_boolean() : !value.is_number()) return nullptr;
  const bool truncates =
      column.type == "integer" && value.is_number_float() && value > -1e18 && value < 1e18;
  return truncates ? Json(value.get<std::int64_t>()) : value;
}

std::vector<Column> custom_columns(const core::Kind& kind) {
  std::vector<Column> columns{name_column()};
  for (const core::PrinterColumn& column : kind.printer_columns) {
    columns.push_back({column.name, std::bind_front(printer_cell, column), column.priority,
                       column.type, column.format, column.description});
  }
  if (columns.size() == 1) columns.emplace_back(age_column()).type = "date";
  return columns;
}

std::string expression_text(const Json& expression) {
  const std::string_view key = text_in(member_of(expression, "key"));
  const std::string_view verb = text_in(member_of(expression, "operator"));
  if (verb == "Exists" || verb == "DoesNotExist")
    return fmt::format("{}{}", verb == "Exists" ? "" : "!", key);
  return fmt::format("{} {} ({})", key, verb == "In" ? "in" : "notin",
                     joined(member_of(expression, "values")));
}

}  // namespace

const Json& Row::at(std::string_view path) const {
  return manifest::member_at(object, path);
}

std::string Row::text(std::string_view path, std::string_view fallback) const {
  const Json& value = at(path);
  if (value.is_null() || value == "") return std::string(fallback);
  return value.is_string() ? value.get<std::string>() : to_text(value);
}

std::int64_t Row::count(std::string_view path) const {
  return at(path).is_number_integer() ? at(path).get<std::int64_t>() : 0;
}

std::string Row::age(const Json& time) const {
  const std::optional<std::int64_t> then = seconds_of(time);
  return then ? duration_text(std::chrono::system_clock::to_time_t(now) - *then) : "<unknown>";
}

Json Column::definition() const {
  return {{"name", name},
          {"type", type},
          {"format", format},
          {"description", description},
          {"priority", priority}};
}

Column name_column() {
  Column column = text_column("Name", "metadata.name");
  column.format = "name";
  return column;
}

Column age_column() {
  return {"Age", [](const Row& row) { return row.age(row.at("metadata.creationTimestamp")); }};
}

Column text_column(std::string name, const char* path, const char* fallback, int priority) {
  return {std::move(name), [=](const Row& row) { return row.text(path, fallback); }, priority};
}

Column count_column(std::string name, const char* path) {
  return {std::move(name), [path](const Row& row) { return row.count(path); }, 0, "integer"};
}

std::string joined(const Json& list, std::string_view member, std::string_view if_none) {
  std::vector<std::string_view> texts;
  for (const Json& item : list)
    texts.push_back(text_in(member.empty() ? item : member_of(item, member)));
  std::erase(texts, "");
  return texts.empty() ? std::string(if_none) : fmt::format("{}", fmt::join(texts, ","));
}

std::string selector_text(const Json& selector) {
  Json terms = Json::array();
  for (const Json* labels : {&selector, &member_of(selector, "matchLabels")}) {
    for (const auto& [key, value] : labels->items()) {
      if (value.is_string()) terms.push_back(fmt::format("{}={}", key, text_in(value)));
    }
  }
  if (const Json& expressions = member_of(selector, "matchExpressions"); expressions.is_array()) {
    for (const Json& expression : expressions) terms.push_back(expression_text(expression));
  }
  return joined(terms);
}

std::string time_between(const Json& start, const Json& end) {
  return duration_text(seconds_of(end).value_or(0) - seconds_of(start).value_or(0));
}

std::vector<Column> columns_of(const core::Kind& kind) {
  if (kind.schema.built_in_type().empty()) return custom_columns(kind);
  std::vector<Column> columns = workload_columns(kind.manifest_kind());
  if (columns.empty()) columns = other_built_in_columns(kind.manifest_kind());
  if (!columns.empty()) return columns;
  columns = {name_column(), text_column("Created At", "metadata.creationTimestamp")};
  columns.back().type = "date";
  return columns;
}

}  // namespace stalemate::api::kubernetes
