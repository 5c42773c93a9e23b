#pragma once

#include <array>
#include <vector>

#include "observe/observation.hpp"
#include "stalemate/sim/kernel/feed.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::fuzz {

/// Something that a run showed, which makes it worth building on if few others do.
struct Feature {
  enum class Sort : std::uint8_t {
    edge,
    probe,
    /// A row, without its names and with its numbers rounded down to 0, 1 or 2. Or a key that
    /// requests seldom have.
    state,
    /// One thing after another. Edges cannot show these: the same lines handle a lost reply
    /// whatever was lost, and a crash runs no line at all.
    pair,
  };
  static constexpr std::size_t sorts = 4;

  Sort sort = Sort::edge;
  /// An Edge, or else a hash. It holds no name that a plan chose, or new names alone would look
  /// like progress.
  std::uint64_t key = 0;
  /// Where the run first showed it.
  Site site;
};

STALEMATE_WIRE(Feature, sort, key, site)

/// Turns the incidents of one run into features.
class FeatureLog {
 public:
  void on_probe(const Probe& probe, const Site& site);
  void on_request(const sim::Step& step, const Site& site);
  void on_strike(const sim::Strike& strike, const Site& site);
  /// `site` has the caller.
  void on_call(const Message& call, bool writes, const Site& site);
  void on_row(const sim::Table& table, const sim::Table::Row& row, const Site& site);
  /// What came before a rest has had all its consequences.
  void on_rest() { causes_.clear(); }

  std::vector<Feature> features() && { return std::move(features_); }

 private:
  void add(Feature::Sort sort, std::uint64_t key, const Site& site);
  void add_cause(std::uint64_t cause);

  std::vector<Feature> features_;
  /// A hash table of the features' keys, with zero for an empty place. A key that finds its place
  /// taken replaces the other, which may then be listed twice.
  std::array<std::uint64_t, 1024> listed_{};
  /// The probes, requests and faults since the last rest.
  std::vector<std::uint64_t> causes_;
  /// By address: the last sort of call that it made.
  std::vector<std::uint64_t> last_calls_;
  /// What a fault that hits a host is taken to have met.
  std::uint64_t last_write_ = 0;
};

}  // namespace stalemate::fuzz
