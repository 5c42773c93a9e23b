// Restarts a process as another version of itself.
#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "kernel/host_strike.hpp"
#include "stalemate/sim/call_filter.hpp"
#include "stalemate/sim/fault.hpp"
#include "stalemate/sim/optional_faults.hpp"
#include "stalemate/sim/stage.hpp"
#include "verbs/builtin.hpp"

namespace stalemate::sim {
namespace {

/// The old process gets no time to tidy up, but its machine stays on, so nothing unsynced is lost.
class Upgrade : public Fault {
 public:
  Upgrade(Stage& stage, const Value& args)
      : simulation_(stage.simulation()),
        host_(simulation_.host(process_in(stage, args))),
        info_(stage.layout().process(host_.address())),
        wanted_(args["to"].text()) {}

  void begin() override {
    const auto present = std::ranges::find(info_.versions, host_.version());
    const auto next = wanted_.empty() ? present + 1 : std::ranges::find(info_.versions, wanted_);
    if (next == info_.versions.end() || next == present) return;
    if (next < present && !info_.may_roll_back) return;
    host_.crash(Unsynced::cached);
    host_.set_version(*next);
    if (simulation_.tracing()) {
      note_host_strike(simulation_, host_.address(),
                       fmt::format("its version, which goes from {} to {}", *present, *next));
    }
    strike();
    host_.restart();
  }
  std::vector<Hindrance> hindrances() const override { return {}; }

 private:
  Simulation& simulation_;
  Host& host_;
  const ProcessInfo& info_;
  std::string wanted_;
};

/// Those that the sibling `process` can come to run, other than by starting as one.
std::vector<std::string> versions_to_take(const Context& context) {
  const auto process =
      context.layout.find_process(context.siblings["process"].text(), context.cluster());
  if (!process || context.layout.process(*process).versions.empty()) return {};
  const ProcessInfo& info = context.layout.process(*process);
  return {info.versions.begin() + (info.may_roll_back ? 0 : 1), info.versions.end()};
}

template <class Visit>
void for_each_with_versions(const Layout& layout, Visit visit) {
  for (std::uint32_t index = 0; index < layout.processes().size(); ++index) {
    const ProcessInfo& info = layout.process(Address{index});
    if (!info.versions.empty()) visit(Address{index}, info);
  }
}

std::vector<Table::Row> version_rows(Stage& stage) {
  std::vector<Table::Row> rows;
  for_each_with_versions(stage.layout(), [&](Address address, const ProcessInfo& /*info*/) {
    rows.push_back(
        {stage.layout().short_name(address), stage.simulation().host(address).version()});
  });
  return rows;
}

std::vector<std::string> names_with_versions(const Context& context) {
  std::vector<std::string> names;
  for_each_with_versions(context.layout, [&](Address address, const ProcessInfo& /*info*/) {
    names.push_back(context.layout.short_name(address));
  });
  return names;
}

std::vector<std::string> all_versions(const Context& context) {
  std::vector<std::string> names;
  for_each_with_versions(context.layout, [&](Address /*address*/, const ProcessInfo& info) {
    for (const std::string& version : info.versions) {
      if (std::ranges::count(names, version) == 0) names.push_back(version);
    }
  });
  return names;
}

}  // namespace

void add_upgrades(WorldType& world) {
  if (std::ranges::count(world.verbs, versions_feature, &Verb::needs) > 0) return;
  world.add_instant_fault(
      {.name = "upgrade",
       .doc = "Restart a process as another version of itself, on its old disk.",
       .needs = versions_feature,
       .weight = 4},
      {cluster_of_process_param(),
       process_with("process with versions",
                    [](const ProcessInfo& info) { return !info.versions.empty(); }),
       param::reference("to", "The version; otherwise the one after the present.",
                        {"version that this process can change to", versions_to_take})},
      make_fault<Upgrade>);
  world.tables.push_back(
      {.name = "versions",
       .doc = "The version that each process runs, or will when it is back.",
       .needs = versions_feature,
       .columns = {param::reference("process", "Its name.",
                                    {"process with versions", names_with_versions}),
                   param::reference("version", "Its version.", {"version", all_versions})},
       .rows = version_rows,
       .twin = TwinRole::ignored});
  world.build.emplace_back([](const Value& /*setup*/, Stage& stage) {
    for_each_with_versions(stage.layout(), [&](Address address, const ProcessInfo& info) {
      stage.simulation().host(address).set_version(info.versions.front());
    });
  });
}

}  // namespace stalemate::sim
