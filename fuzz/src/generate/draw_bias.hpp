#pragma once

#include <span>

#include "stalemate/sim/plan/param.hpp"
#include "stalemate/sim/plan/plan.hpp"
#include "stalemate/sim/random.hpp"

namespace stalemate::fuzz {

/// Mixes a value into a hash.
std::uint64_t fold(std::uint64_t key, const sim::Value& value);

/// One run's bias: which optional keys it gives, and which values of each pool it favours.
/// They are keyed by name and by value, not by verb, so that different verbs meet on the same
/// things. Even draws from each pool would seldom name one thing twice.
class DrawBias {
 public:
  explicit DrawBias(std::uint64_t seed)
      : seed_(seed), rate_seed_(mix(seed, "rate")), pool_seed_(mix(seed, "pool")) {}

  /// Not given if there is nothing to draw. A record follows `model` in most names that they share.
  /// The result may break a rule that spans keys.
  sim::Value draw(const sim::Param& param, const sim::Context& context, sim::Random& random,
                  const sim::Step* model = nullptr) const;

 private:
  bool gives(const sim::Param& field, const sim::Context& context, sim::Random& random) const;
  sim::Value draw_record(const sim::Param& param, const sim::Context& context, sim::Random& random,
                         const sim::Step* model) const;
  sim::Value draw_list(const sim::Param& param, const sim::Context& context,
                       sim::Random& random) const;
  sim::Value pick(const sim::Param& param, std::span<const sim::Value> pool,
                  sim::Random& random) const;

  std::uint64_t seed_;
  std::uint64_t rate_seed_;
  std::uint64_t pool_seed_;
};

}  // namespace stalemate::fuzz
