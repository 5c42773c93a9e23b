#include "stalemate/sim/plan/field_path.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <span>

#include <fmt/format.h>

namespace stalemate::sim {
namespace {

constexpr std::size_t most_path_parts = 64;

std::optional<std::size_t> list_index_in(std::string_view name) {
  std::size_t index = 0;
  const char* const end = std::to_address(name.end());
  const auto [stop, error] = std::from_chars(std::to_address(name.begin()), end, index);
  return error == std::errc() && stop == end ? std::optional(index) : std::nullopt;
}

std::string_view without_quotes(std::string_view text) {
  const bool quoted =
      text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return quoted ? text.substr(1, text.size() - 2) : text;
}

PathPart part_in_brackets(std::string_view inside) {
  const std::size_t equals = inside.find('=');
  if (equals == std::string_view::npos) return {std::string(without_quotes(inside))};
  return {std::string(inside.substr(0, equals)), without_quotes(inside.substr(equals + 1))};
}

void collect_values(const Value& value, std::span<const PathPart> path,
                    std::vector<const Value*>& found) {
  if (path.empty()) {
    if (value.given()) found.push_back(&value);
    return;
  }
  const PathPart& first = path.front();
  if (value.type() == Value::Type::list) {
    if (const auto index = list_index_in(first.name); index && !first.wanted.given()) {
      if (*index < value.fields().size())
        collect_values(value.fields()[*index].value, path.subspan(1), found);
      return;
    }
    for (const Field& item : value.fields()) collect_values(item.value, path, found);
  } else if (first.wanted.given()) {
    if (matches_spelling(value[first.name], first.wanted))
      collect_values(value, path.subspan(1), found);
  } else {
    // Labels and annotations have dots in their keys.
    std::string key;
    for (std::size_t used = 0; used < path.size() && !path[used].wanted.given(); ++used) {
      key += (used > 0 ? "." : "") + path[used].name;
      if (const Value& inner = value[key]; inner.given())
        collect_values(inner, path.subspan(used + 1), found);
    }
  }
}

}  // namespace

bool is_field_path(std::string_view key) {
  return key.find_first_of(".[") != std::string_view::npos;
}

std::vector<PathPart> parse_field_path(std::string_view path, Position position) {
  const auto refuse = [&](std::string_view cause) {
    return InputError(fmt::format("the field path '{}' {}", path.substr(0, 100), cause), position);
  };
  std::vector<PathPart> parts;
  for (std::string_view rest = path; !rest.empty();) {
    PathPart& part = parts.emplace_back();
    if (rest.starts_with('[')) {
      const std::size_t close = rest.find(']');
      if (close == std::string_view::npos) throw refuse("has a '[' with no ']'");
      part = part_in_brackets(rest.substr(1, close - 1));
      if (part.name == "*" || part.name.starts_with('?'))
        throw refuse("uses JSONPath; write [type=Ready] for a filter, and nothing for any item");
      rest.remove_prefix(close + 1);
    } else {
      if (rest.starts_with('.')) rest.remove_prefix(1);
      for (; !rest.empty() && rest.front() != '.' && rest.front() != '['; rest.remove_prefix(1)) {
        if (rest.starts_with("\\.")) rest.remove_prefix(1);
        part.name += rest.front();
      }
    }
    if (part.name.empty()) throw refuse("has an empty part");
    if (parts.size() > most_path_parts)
      throw refuse(fmt::format("has more than {} parts", most_path_parts));
  }
  return parts;
}

std::vector<const Value*> values_at(const Value& document, const std::vector<PathPart>& path) {
  std::vector<const Value*> found;
  collect_values(document, path, found);
  return found;
}

bool matches_spelling(const Value& actual, const Value& spelled) {
  if (spelled.type() == Value::Type::text && actual.type() != Value::Type::text)
    return with_scalars_typed(Value::bare(spelled.text())) == actual;
  if (actual.type() != spelled.type() || actual.fields().size() != spelled.fields().size())
    return false;
  if (spelled.type() == Value::Type::list) {
    return std::ranges::equal(actual.fields(), spelled.fields(), matches_spelling, &Field::value,
                              &Field::value);
  }
  if (spelled.type() != Value::Type::record) return actual == spelled;
  return std::ranges::all_of(spelled.fields(), [&](const Field& field) {
    return matches_spelling(actual[field.key], field.value);
  });
}

}  // namespace stalemate::sim
