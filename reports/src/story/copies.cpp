#include "story/copies.hpp"

#include <algorithm>

namespace stalemate::reports {

namespace {

/// Keeps the work in proportion to the trace when a cache has thousands of keys.
constexpr std::size_t most_keys_in_a_search = 100;

}  // namespace

void Copies::on_change(const sim::TraceEvent& event, const sim::TraceNote& change) {
  if (change.source_table.empty()) {
    sources_[{change.table, change.key}].emplace_back(event.time, change.text);
  } else {
    copies_[{event.to, event.incarnation, {change.source_table, change.key}}] = change.text;
  }
}

std::vector<Lag> Copies::lags_in(const sim::TraceEvent& event, const sim::TraceNote& read) const {
  std::vector<Lag> lags;
  // A read with no record is a search of all the keys that start with its own.
  const bool search = read.text.empty();
  std::size_t looked_at = 0;
  for (auto source = sources_.lower_bound({read.source_table, read.key}); source != sources_.end();
       ++source) {
    const auto& [table, key] = source->first;
    if (table != read.source_table || !(search ? key.starts_with(read.key) : key == read.key))
      break;
    if (++looked_at > most_keys_in_a_search) break;
    const auto held = copies_.find({event.to, event.incarnation, source->first});
    const std::string copy = held != copies_.end() ? held->second : "";
    const Versions& versions = source->second;
    // What a search finds is read on its own, so only what it misses counts here.
    if (copy == versions.back().second || (search && !copy.empty())) continue;
    const auto same = std::find_if(versions.rbegin(), versions.rend(),
                                   [&](const auto& version) { return version.second == copy; });
    lags.push_back({key, copy, versions.back().second, event.time - same.base()->first});
  }
  return lags;
}

}  // namespace stalemate::reports
