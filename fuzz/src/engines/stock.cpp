#include "engines/stock.hpp"

#include "stalemate/runtime/hash.hpp"

namespace stalemate::fuzz {
namespace {

constexpr std::size_t leads_kept = 12;
/// Keeps a feature that was seen once from taking nearly all the runs.
constexpr std::uint64_t assumed_runs = 8;

std::uint64_t weight_for(std::uint64_t runs) {
  return (std::uint64_t{1} << 32U) / (runs + assumed_runs);
}

}  // namespace

void Stock::add(const std::shared_ptr<const Parent>& parent) {
  for (const auto& [key, step] : parent->seen.features) {
    Feature& feature = features_[key];
    ++feature.runs;
    if (feature.leads.size() < leads_kept) {
      feature.leads.push_back({parent, step});
    } else if (const std::uint64_t place = mix(key, feature.runs) % feature.runs;
               place < leads_kept) {
      feature.leads[place] = {parent, step};
    }
  }
}

const Stock::Lead& Stock::pick(sim::Random& random) const {
  std::uint64_t total = 0;
  for (const auto& [key, feature] : features_) total += weight_for(feature.runs);
  std::uint64_t point = random.below(total);
  auto feature = features_.begin();
  for (; point >= weight_for(feature->second.runs); ++feature)
    point -= weight_for(feature->second.runs);
  return random.pick(feature->second.leads);
}

}  // namespace stalemate::fuzz
