#include "story/phrases.hpp"

#include <algorithm>
#include <array>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stalemate::reports {
namespace {

using Clauses = std::vector<std::string_view>;

Clauses without(Clauses clauses, const Clauses& others) {
  std::erase_if(clauses,
                [&](std::string_view clause) { return std::ranges::count(others, clause) > 0; });
  return clauses;
}

/// A document may have hundreds of fields.
std::string joined(const Clauses& clauses) {
  constexpr std::size_t most_told = 8;
  if (clauses.size() <= most_told) return fmt::format("{}", fmt::join(clauses, "; "));
  // Owners and finalizers come last.
  constexpr std::size_t last_told = 2;
  return fmt::format("{}; ...; {}",
                     fmt::join(std::span(clauses).first(most_told - last_told - 1), "; "),
                     fmt::join(std::span(clauses).last(last_told), "; "));
}

/// A version changes with every write, so it is worth a mention only if nothing else did.
Clauses but_for_version(Clauses clauses) {
  if (clauses.size() > 1 && clauses.front().starts_with("version ")) clauses.erase(clauses.begin());
  return clauses;
}

std::string difference(std::string_view before, std::string_view after) {
  Clauses gained = without(clauses_of(after), clauses_of(before));
  Clauses lost = without(clauses_of(before), clauses_of(after));
  if (gained.size() + lost.size() > 2 && !gained.empty() &&
      gained.front().starts_with("version ")) {
    gained.erase(gained.begin());
    if (!lost.empty()) lost.erase(lost.begin());
  }
  if (gained.empty()) return fmt::format("drops {}", joined(lost));
  if (lost.size() <= gained.size()) return joined(gained);
  return fmt::format("{} (was {})", joined(gained), joined(lost));
}

/// A table's name is a plural as a rule. One that is not stays as it is.
std::string singular_of(std::string_view table) {
  // The first ending that fits counts.
  static constexpr auto endings =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"series", "series"},
                                                                    {"ies", "y"},
                                                                    {"sses", "ss"},
                                                                    {"tuses", "tus"},
                                                                    {"aliases", "alias"},
                                                                    {"xes", "x"},
                                                                    {"caches", "cache"},
                                                                    {"ches", "ch"},
                                                                    {"shes", "sh"},
                                                                    {"ss", "ss"},
                                                                    {"us", "us"},
                                                                    {"sis", "sis"},
                                                                    {"s", ""}});
  for (const auto& [plural, singular] : endings) {
    if (table.ends_with(plural))
      return fmt::format("{}{}", table.substr(0, table.size() - plural.size()), singular);
  }
  return std::string(table);
}

std::string age_text(Duration age) {
  const double seconds = to_seconds(age);
  return seconds < 1 ? fmt::format("{:.0f}ms", seconds * 1000) : fmt::format("{:.1f}s", seconds);
}

}  // namespace

std::vector<std::string_view> clauses_of(std::string_view description) {
  constexpr std::string_view separator = "; ";
  Clauses clauses;
  while (!description.empty()) {
    const std::size_t end = std::min(description.find(separator), description.size());
    clauses.push_back(description.substr(0, end));
    description.remove_prefix(std::min(end + separator.size(), description.size()));
  }
  return clauses;
}

std::string record_name(std::string_view table, std::string_view key) {
  // A table of many kinds starts each key with the kind.
  const bool has_kind =
      key.find(' ') != std::string_view::npos && key.front() >= 'A' && key.front() <= 'Z';
  if (has_kind) return std::string(key);
  return fmt::format("{} {}", singular_of(table), key);
}

std::string write_phrase(const sim::TraceNote& change) {
  const std::string name = record_name(change.table, change.key);
  if (change.text.empty()) return "removes " + name;
  if (change.before.empty()) {
    return fmt::format("adds {}: {}", name, joined(but_for_version(clauses_of(change.text))));
  }
  return fmt::format("changes {}: {}", name, difference(change.before, change.text));
}

std::string read_phrase(std::string_view table, const sim::TraceNote& read) {
  return fmt::format("reads {}{}: {}", record_name(table, read.key),
                     read.source_table.empty() ? "" : " from its cache",
                     joined(but_for_version(clauses_of(read.text))));
}

std::string stale_read_phrase(std::string_view table, const Lag& lag) {
  const std::string name = record_name(table, lag.key);
  const std::string age = age_text(lag.age);
  if (lag.copy.empty())
    return fmt::format("does not see {} in its cache, though it was added {} ago", name, age);
  if (lag.source.empty())
    return fmt::format("reads {} from its cache, though it was removed {} ago", name, age);
  return fmt::format("reads {} from its cache, {} stale; the change that it misses: {}", name, age,
                     difference(lag.copy, lag.source));
}

std::string time_text(Instant time) {
  return fmt::format("{:.3f}s", to_seconds(time.time_since_epoch()));
}

}  // namespace stalemate::reports
