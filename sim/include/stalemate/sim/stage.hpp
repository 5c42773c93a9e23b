#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "stalemate/sim/checker.hpp"
#include "stalemate/sim/kernel/simulation.hpp"
#include "stalemate/sim/plan/layout.hpp"
#include "stalemate/sim/plan/value.hpp"

namespace stalemate::sim {

/// What one subsystem of a world keeps during a run, outside its processes.
class Part {
 public:
  virtual ~Part() = default;

  /// How long it may need to come to rest once faults have ended. Derive it from its timers.
  virtual Duration settle_bound() const { return 0s; }
  /// How long it must then go without writing: a full turn of its slowest periodic work.
  virtual Duration quiet_window() const { return 0s; }
  /// The world is at rest and has been checked. Also called before the first step.
  virtual void on_rest() {}
};

/// One run's world: the simulation, with a host for each process of the layout, and its parts.
class Stage {
 public:
  /// The world boots before time zero, so that the script starts at zero.
  static constexpr Duration boot_time = 5s;

  Stage(Layout layout, std::uint64_t seed, std::vector<std::string> defects, Trace* trace);
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage();

  Simulation& simulation() { return simulation_; }
  const Layout& layout() const { return layout_; }
  Conditions& conditions() { return conditions_; }
  /// For a world's build and boot functions alone.
  bool has_defect(std::string_view name) const;

  /// The process must exist.
  Address address(std::string_view name, std::string_view cluster = {}) const;
  Host& host(std::string_view name, std::string_view cluster = {}) {
    return simulation_.host(address(name, cluster));
  }
  /// The process that request verbs run in.
  Process& user() { return *simulation_.host(user_address).process(); }
  /// The first of `servers` that is running, as an operator would choose; else the first.
  Address running_one_of(const std::vector<Address>& servers) const;

  template <class P, class... Args>
  P& add_part(Args&&... args) {
    auto part = std::make_unique<P>(std::forward<Args>(args)...);
    P& added = *part;
    parts_.push_back({type_tag<P>(), std::move(part)});
    return added;
  }
  /// The part must exist.
  template <class P>
  P& part() const {
    return static_cast<P&>(find_part(type_tag<P>()));
  }

  /// Tells the reader of a report something that holds for the whole run, and fails nothing.
  void remark(std::string text) { remarks_.insert(std::move(text)); }
  const std::set<std::string>& remarks() const { return remarks_; }

  /// The longest of the parts'.
  Duration settle_bound() const;
  Duration quiet_window() const;
  void on_rest();

 private:
  struct TaggedPart {
    TypeTag type;
    std::unique_ptr<Part> part;
  };

  Part& find_part(TypeTag type) const;

  std::set<std::string> remarks_;
  Layout layout_;
  std::vector<std::string> defects_;
  Conditions conditions_;
  Simulation simulation_;
  std::vector<TaggedPart> parts_;
};

}  // namespace stalemate::sim
