#include "general_checks/alarm.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "stalemate/records/objects.hpp"

namespace stalemate::program {
namespace {

constexpr std::size_t most_fields_named = 4;
constexpr std::size_t longest_value = 60;

bool has_item(const ObjectState& object, std::string_view item) {
  const auto first = object.fields.lower_bound(item);
  return first != object.fields.end() && first->first.starts_with(item);
}

std::string field_text(const ObjectState& object, const std::string& path) {
  if (path == "metadata.name") return "the name " + object.name;
  if (path.ends_with(']')) return has_item(object, path) ? path : "no " + path;
  const auto found = object.fields.find(path);
  if (found == object.fields.end()) return "no " + path;
  const std::string& value = found->second;
  return fmt::format("{}: {:.{}}{}", path, value, longest_value,
                     value.size() > longest_value ? "..." : "");
}

/// The item of a list that `path` leads into, if only one of the two objects has that item.
std::string_view lone_item(const Difference& difference) {
  const std::string_view path = difference.path;
  for (std::size_t end = path.find(']'); end != std::string_view::npos;
       end = path.find(']', end + 1)) {
    const std::string_view item = path.substr(0, end + 1);
    if (!has_item(*difference.actual, item) || !has_item(*difference.expected, item)) return item;
  }
  return {};
}

/// A row of a table has no name, and is known by its cells.
std::string name_of(const ObjectState& object) {
  if (!object.name.empty()) return object.key();
  std::vector<std::string> cells;
  for (const auto& [path, value] : object.fields) {
    if (!value.empty()) cells.push_back(fmt::format("{}: {}", last_key(path), value));
  }
  return fmt::format("the {} {{{}}}", object.kind, fmt::join(cells, ", "));
}

void describe_presence(const Differences& differences, sim::Violation& violation) {
  const Difference& first = differences.front();
  const auto others = std::ranges::count_if(differences,
                                            [&](const Difference& one) {
                                              return one.signature == first.signature &&
                                                     one.is_extra() == first.is_extra();
                                            }) -
                      1;
  const std::string named =
      name_of(first.object()) + (others > 0 ? fmt::format(" and {} more", others) : "");
  const std::string& kind = first.object().kind;
  violation.what += first.is_extra() ? "has an extra " + kind : "lacks " + with_article(kind);
  violation.expected = first.is_extra() ? "no such " + kind : named;
  violation.actual = first.is_extra() ? named : "no such " + kind;
}

void describe_fields(const Differences& differences, sim::Violation& violation) {
  const Difference& first = differences.front();
  const bool is_status = first.path.starts_with("status");
  violation.what += fmt::format("has {} with {}", with_article(first.object().kind),
                                is_status ? "another status" : "other content");
  std::vector<std::string> expected;
  std::vector<std::string> actual;
  std::set<std::string> paths;
  for (const Difference& one : differences) {
    if (one.actual != first.actual) continue;
    const std::string path(lone_item(one).empty() ? one.path : lone_item(one));
    if (!paths.insert(path).second || paths.size() > most_fields_named) continue;
    expected.push_back(field_text(*one.expected, path));
    actual.push_back(field_text(*one.actual, path));
  }
  const std::size_t count = paths.size();
  violation.expected = fmt::format("{}", fmt::join(expected, ", "));
  violation.actual = fmt::format("{}", fmt::join(actual, ", "));
  if (count > most_fields_named)
    violation.actual += fmt::format(", and {} more that differ", count - most_fields_named);
}

}  // namespace

std::string with_article(std::string_view noun) {
  if (noun == "Endpoints") return "an Endpoints object";
  const bool starts_with_vowel = noun.find_first_of("AEIOUaeiou") == 0;
  return fmt::format("{} {}", starts_with_vowel ? "an" : "a", noun);
}

Alarm alarm_about(const Differences& differences, std::string_view check,
                  std::string_view reference) {
  sim::Violation violation{.what = std::string(sim::differing_state),
                           .invariant = std::string(check)};
  const Difference& first = differences.front();
  if (first.path.empty()) {
    describe_presence(differences, violation);
  } else {
    describe_fields(differences, violation);
  }
  violation.expected += fmt::format(", as {}", reference);

  const ObjectState& object = first.object();
  const auto add_key = [&](const std::string& key) {
    violation.keys.push_back(fmt::format("{} {}", core::StoredObject::table, key));
  };
  if (object.name.empty()) {
    violation.keys.push_back(object.kind);
  } else if (!first.is_missing() || !object.has_generated_name || object.ancestors.empty()) {
    add_key(object.key());
  }
  if (!object.ancestors.empty()) add_key(object.ancestors.back());
  return {std::move(violation), signatures_of(differences)};
}

}  // namespace stalemate::program
