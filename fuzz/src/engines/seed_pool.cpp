#include "engines/seed_pool.hpp"

#include <algorithm>
#include <limits>

namespace stalemate::fuzz {
namespace {

/// How the pool treats one sort of feature.
struct Terms {
  /// Of all draws.
  std::size_t percent;
  /// A single one is the cheapest run, and several are an even sample.
  std::uint32_t entries_kept;
  /// After so many runs have shown it, it is common, and no longer drawn.
  std::uint32_t common_from;
};

/// What it costs to draw, build and check a run, as a number of events.
constexpr std::uint64_t events_of_any_run = 600;

/// A draw takes the feature that has had the least time of so many.
constexpr std::size_t rivals = 6;

constexpr std::uint32_t never_common = std::numeric_limits<std::uint32_t>::max();

/// By Feature::Sort. Someone has said that a probe's state matters, so it never gets common.
constexpr std::array<Terms, Feature::sorts> terms_of_sorts{
    {{20, 1, never_common}, {45, 12, never_common}, {10, 2, 200}, {25, 1, 12}}};

const Terms& terms_of(Feature::Sort sort) {
  return terms_of_sorts[static_cast<std::size_t>(sort)];
}

/// Reservoir sampling: the place that the `nth` run to show a feature takes. It rises with `nth`.
std::uint64_t place_in_sample(std::uint64_t key, std::uint64_t run, std::uint64_t nth) {
  return (mix(key, run) >> 32U) * nth >> 32U;
}

const SeedPool::Entry& cheaper_of_two(const std::vector<SeedPool::Entry>& entries,
                                      sim::Random& random) {
  const SeedPool::Entry& one = random.pick(entries);
  const SeedPool::Entry& other = random.pick(entries);
  return other.events < one.events ? other : one;
}

}  // namespace

bool SeedPool::sift(Lesson& lesson, std::uint64_t run) const {
  bool may_keep = false;
  std::erase_if(lesson.features, [&](const Feature& feature) {
    const Terms& terms = terms_of(feature.sort);
    const auto found = tallies_.find(feature.key);
    const std::uint32_t runs = found != tallies_.end() ? found->second.runs : 0;
    if (runs >= terms.common_from) return true;
    may_keep = may_keep || runs == 0 ||
               (terms.entries_kept == 1
                    ? lesson.events < found->second.entries.front().events
                    : place_in_sample(feature.key, run, runs + 1) < terms.entries_kept);
    return false;
  });
  return may_keep;
}

void SeedPool::learn(const Lesson& lesson, std::uint64_t number, std::uint64_t run) {
  // One stretch of code has many edges, and should not get the draws of them all.
  std::vector<Instant> times_of_new_edges;
  for (const Feature& feature : lesson.features) {
    if (feature.sort == Feature::Sort::edge) {
      if (!edges_.insert(static_cast<Edge>(feature.key)) ||
          std::ranges::count(times_of_new_edges, feature.site.time) > 0) {
        continue;
      }
      times_of_new_edges.push_back(feature.site.time);
    }
    const Terms& terms = terms_of(feature.sort);
    Tally& tally = tallies_.try_emplace(feature.key, Tally{feature.sort}).first->second;
    if (tally.runs >= terms.common_from) continue;
    if (++tally.runs == 1) {
      std::vector<Tally*>& rare = rare_[static_cast<std::size_t>(feature.sort)];
      tally.place = rare.size();
      rare.push_back(&tally);
    }
    tally.events_spent += lesson.events + events_of_any_run;
    const Entry entry{number, feature.site, lesson.events};
    if (tally.runs == terms.common_from) {
      retire(tally);
    } else if (tally.entries.size() < terms.entries_kept) {
      tally.entries.push_back(entry);
    } else if (terms.entries_kept == 1) {
      if (entry.events < tally.entries.front().events) tally.entries.front() = entry;
    } else if (const std::uint64_t place = place_in_sample(feature.key, run, tally.runs);
               place < terms.entries_kept) {
      tally.entries[place] = entry;
    }
  }
}

void SeedPool::retire(Tally& tally) {
  std::vector<Tally*>& rare = rare_[static_cast<std::size_t>(tally.sort)];
  rare.back()->place = tally.place;
  rare[tally.place] = rare.back();
  rare.pop_back();
  tally.entries = {};
}

SeedPool::Tally* SeedPool::pick_tally(sim::Random& random) const {
  // A world may have no edges or no probes, and the other sorts then share their draws.
  std::size_t total = 0;
  for (std::size_t sort = 0; sort < Feature::sorts; ++sort)
    total += rare_[sort].empty() ? 0 : terms_of_sorts[sort].percent;
  if (total == 0) return nullptr;
  std::size_t sort = 0;
  for (std::size_t point = random.below(total);; ++sort) {
    if (rare_[sort].empty()) continue;
    if (point < terms_of_sorts[sort].percent) break;
    point -= terms_of_sorts[sort].percent;
  }
  Tally* rarest = random.pick(rare_[sort]);
  for (std::size_t left = rivals - 1; left > 0; --left) {
    Tally* rival = random.pick(rare_[sort]);
    if (rival->events_spent < rarest->events_spent) rarest = rival;
  }
  return rarest;
}

SeedPool::Entry SeedPool::pick(sim::Random& random) const {
  const Tally* tally = pick_tally(random);
  return tally != nullptr ? cheaper_of_two(tally->entries, random) : Entry();
}

SeedPool::Entry SeedPool::draw(sim::Random& random) {
  Tally* tally = pick_tally(random);
  if (tally == nullptr) return {};
  const Entry& entry = cheaper_of_two(tally->entries, random);
  tally->events_spent += entry.events + events_of_any_run;
  return entry;
}

}  // namespace stalemate::fuzz
