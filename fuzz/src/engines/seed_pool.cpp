#include "engines/seed_pool.hpp"

#include "stalemate/runtime/hash.hpp"

namespace stalemate::fuzz {
namespace {

constexpr std::size_t entries_kept = 12;
/// Keeps a feature that was seen once from taking nearly all the runs.
constexpr std::uint64_t assumed_runs = 8;

/// Someone has said that a probe's state matters. Calls are for worlds that have few probes.
constexpr std::uint64_t worth_of_probe = 5;
constexpr std::uint64_t worth_of_call = 1;

}  // namespace

std::uint64_t SeedPool::Feature::weight() const {
  return (worth << 32U) / (runs + assumed_runs);
}

void SeedPool::add(const std::shared_ptr<const Parent>& parent) {
  for (const auto& [key, site] : parent->seen.probes) add(key, worth_of_probe, {parent, site});
  for (const auto& [key, site] : parent->seen.calls) add(key, worth_of_call, {parent, site});
}

void SeedPool::add(std::uint64_t key, std::uint64_t worth, Entry entry) {
  Feature& feature = features_.try_emplace(key, worth).first->second;
  ++feature.runs;
  if (feature.entries.size() < entries_kept) {
    feature.entries.push_back(std::move(entry));
  } else if (const std::uint64_t place = mix(key, feature.runs) % feature.runs;
             place < entries_kept) {
    feature.entries[place] = std::move(entry);
  }
}

const SeedPool::Entry& SeedPool::pick(sim::Random& random) const {
  std::uint64_t total = 0;
  for (const auto& [key, feature] : features_) total += feature.weight();
  std::uint64_t point = random.below(total);
  auto feature = features_.begin();
  for (; point >= feature->second.weight(); ++feature) point -= feature->second.weight();
  return random.pick(feature->second.entries);
}

}  // namespace stalemate::fuzz
