#include "kubernetes/tables/json_path.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include <boost/algorithm/string/trim.hpp>

#include "kubernetes/options.hpp"

namespace stalemate::api::kubernetes {
namespace {

using Matches = std::vector<const Json*>;

bool is_quoted(std::string_view text) {
  return text.size() >= 2 && (text.front() == '"' || text.front() == '\'') &&
         text.back() == text.front();
}

/// A backslash makes a dot part of the name.
std::string take_member_name(std::string_view& path) {
  std::string name;
  for (; !path.empty() && path.front() != '.' && path.front() != '['; path.remove_prefix(1)) {
    if (path.front() == '\\' && path.size() > 1) path.remove_prefix(1);
    name += path.front();
  }
  return name;
}

/// A side of a filter's comparison.
Json operand(const Json& item, std::string text) {
  boost::trim(text);
  if (text.starts_with('@')) return first_match(item, text.substr(1));
  if (is_quoted(text)) return text.substr(1, text.size() - 2);
  const Result<Json> literal = parse_json(text);
  return literal ? *literal : Json();
}

bool passes_filter(const Json& item, std::string_view filter) {
  const std::size_t start = filter.find_first_of("=!<>");
  const Json left = operand(item, std::string(filter.substr(0, start)));
  if (left.is_null() || start == std::string_view::npos) return !left.is_null();
  const std::size_t end = std::min(filter.find_first_not_of("=!<>", start), filter.size());
  const std::string_view test = filter.substr(start, end - start);
  const Json right = operand(item, std::string(filter.substr(end)));
  if (left == right) return test == "==" || test == "<=" || test == ">=";
  return test == "!=" || test.front() == (left < right ? '<' : '>');
}

void add_members(const Json& value, const std::string& name, Matches& matches) {
  if (name == "*" && value.is_structured()) {
    for (const Json& inside : value) matches.push_back(&inside);
  } else if (value.contains(name)) {
    matches.push_back(&value[name]);
  }
}

/// `subscript` is what stands between the brackets.
void add_items(const Json& value, std::string_view subscript, Matches& matches) {
  if (subscript == "*") return add_members(value, "*", matches);
  if (is_quoted(subscript)) {
    std::string name(subscript.substr(1, subscript.size() - 2));
    std::erase(name, '\\');
    return add_members(value, name, matches);
  }
  if (!value.is_array()) return;
  if (subscript.starts_with("?(") && subscript.ends_with(')')) {
    for (const Json& item : value) {
      if (passes_filter(item, subscript.substr(2, subscript.size() - 3))) matches.push_back(&item);
    }
    return;
  }
  const auto size = static_cast<std::int64_t>(value.size());
  const auto place = [size](std::string_view text, std::int64_t fallback) {
    const std::int64_t index = text.empty() ? fallback : integer_from(text).value_or(size);
    return index < 0 ? index + size : std::min(index, size);
  };
  const std::size_t colon = subscript.find(':');
  const std::int64_t first = place(subscript.substr(0, colon), 0);
  const std::int64_t last =
      colon == std::string_view::npos ? first + 1 : place(subscript.substr(colon + 1), size);
  for (std::int64_t i = first; i >= 0 && i < std::min(last, size); ++i)
    matches.push_back(&value[static_cast<std::size_t>(i)]);
}

}  // namespace

Json first_match(const Json& document, std::string_view path) {
  constexpr std::size_t longest_path = 1024;
  if (path.size() > longest_path) return nullptr;
  Matches matches{&document};
  while (!path.empty() && !matches.empty()) {
    Matches next;
    if (path.front() == '[') {
      const std::size_t end = path.find(']');
      if (end == std::string_view::npos) return nullptr;
      for (const Json* value : matches) add_items(*value, path.substr(1, end - 1), next);
      path.remove_prefix(end + 1);
    } else {
      if (path.front() != '.') return nullptr;
      path.remove_prefix(1);
      const std::string name = take_member_name(path);
      if (name.empty()) continue;
      for (const Json* value : matches) add_members(*value, name, next);
    }
    matches = std::move(next);
  }
  return matches.empty() ? Json() : *matches.front();
}

}  // namespace stalemate::api::kubernetes
