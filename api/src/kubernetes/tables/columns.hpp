// The columns that `kubectl get` prints.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "http/json.hpp"
#include "stalemate/core/objects/kind.hpp"

namespace stalemate::api::kubernetes {

/// One object's manifest, as its cells read it. A path has dots, such as "spec.replicas".
struct Row {
  const Json& object;
  WallTime now;

  const Json& at(std::string_view path) const;
  std::string text(std::string_view path, std::string_view fallback = {}) const;
  std::int64_t count(std::string_view path) const;
  /// Such as "3m20s" for a time that long before `now`, and "<unknown>" for none.
  std::string age(const Json& time) const;
};

struct Column {
  using Cell = std::function<Json(const Row& row)>;

  std::string name;
  Cell cell;
  /// Only `kubectl get -o wide` shows a column whose priority is above zero.
  int priority = 0;
  std::string type = "string";
  std::string format;
  std::string description;

  Json definition() const;
};

std::vector<Column> columns_of(const core::Kind& kind);

Column name_column();
Column age_column();
/// Of a text that may be absent.
Column text_column(std::string name, const char* path, const char* fallback = "<none>",
                   int priority = 0);
Column count_column(std::string name, const char* path);

/// The texts in a list, or one member of each of its items, with commas between them.
std::string joined(const Json& list, std::string_view member = {},
                   std::string_view if_none = "<none>");
/// Of a map of labels, or of a selector that has matchLabels and matchExpressions.
std::string selector_text(const Json& selector);
/// Such as "3m20s" from one time of a manifest to another.
std::string time_between(const Json& start, const Json& end);

std::vector<Column> event_columns();
// Each of these is empty for a kind that it does not know.
std::vector<Column> workload_columns(std::string_view kind);
std::vector<Column> other_built_in_columns(std::string_view kind);

}  // namespace stalemate::api::kubernetes
