// The short ways to declare the pieces of a world.
#include <algorithm>

#include "stalemate/sim/optional_faults.hpp"
#include "stalemate/sim/stage.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::sim {
namespace {

class FixedBounds : public Part {
 public:
  FixedBounds(Duration bound, Duration window) : bound_(bound), window_(window) {}
  Duration settle_bound() const override { return bound_; }
  Duration quiet_window() const override { return window_; }

 private:
  Duration bound_;
  Duration window_;
};

class CheckAtRest : public Checker {
 public:
  explicit CheckAtRest(std::function<void()> check) : check_(std::move(check)) {}
  void at_rest() override { check_(); }

 private:
  std::function<void()> check_;
};

}  // namespace

void WorldType::add_process(ProcessType type, BootIn boot) {
  if (type.has_disk) add_disk_faults(*this);
  if (!type.versions.empty()) add_upgrades(*this);
  // A layout holds views of it.
  const auto kept = std::make_shared<const ProcessType>(std::move(type));
  lay_out.emplace_back([kept](const Value& /*setup*/, Layout& layout) {
    if (!layout.has_feature(kept->needs)) return;
    layout.add_process({"", kept->name, kept->calls, kept->subsystem, kept->exposure,
                        kept->has_disk, kept->versions, kept->may_roll_back});
  });
  build.emplace_back([kept, boot = std::move(boot)](const Value& /*setup*/, Stage& stage) {
    if (!stage.layout().has_feature(kept->needs)) return;
    stage.host(kept->name).set_boot([&boot, &stage](Process& process) {
      return boot(process, stage);
    });
  });
}

void WorldType::settles_within(Duration bound, Duration quiet_window) {
  build.emplace_back([=](const Value& /*setup*/, Stage& stage) {
    stage.add_part<FixedBounds>(bound, quiet_window);
  });
}

void WorldType::check_at_rest(std::string name, std::string doc,
                              std::function<void(Stage&, Referee&)> check) {
  const auto make = [check = std::move(check)](Stage& stage, Referee& referee) {
    return std::make_unique<CheckAtRest>([check, &stage, &referee] {
      // Nothing says which processes the check depends on.
      const std::vector<Hindrance>& hindrances = referee.conditions().hindrances;
      for (const Hindrance& hindrance : hindrances) referee.note_excuse(hindrance.process);
      if (!hindrances.empty()) return;
      referee.check_ran();
      check(stage, referee);
    });
  };
  invariants.push_back(
      {.name = std::move(name), .doc = std::move(doc), .make = make, .states_premise = true});
}

}  // namespace stalemate::sim
