// Prints the trace hash of each of the first generated plans, for scripts/determinism to compare
// between processes and builds. What one process can check, it checks here.
#include <charconv>
#include <map>
#include <vector>

#include <fmt/format.h>

#include "stalemate/fuzz/generate.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"
#include "stalemate/sim/run.hpp"
#include "stalemate/world/control_plane.hpp"

namespace stalemate {
namespace {

/// Empty if all is well.
std::string_view find_flaw(const sim::WorldType& world, sim::Plan plan, std::uint64_t hash) {
  if (sim::run(world, plan).trace_hash != hash) return "a second run differs";
  sim::Trace trace;
  if (sim::run(world, plan, {.trace = &trace}).trace_hash != hash) return "tracing changes it";
  const sim::Scenario saved = sim::parse_scenario(sim::print_scenario({.plan = plan}), world);
  if (sim::run(world, saved.plan).trace_hash != hash) return "its scenario file runs differently";
  ++plan.seed;
  if (sim::run(world, plan).trace_hash == hash) return "another seed gives the same hash";
  return {};
}

int print_hashes(std::uint64_t count, bool check) {
  const sim::WorldType& world = world::control_plane();
  std::map<std::uint64_t, std::string> lines;
  int flaws = 0;
  for (std::uint64_t turn = 1; turn <= count; ++turn) {
    // The two modes take the plans in opposite orders, so state that leaks between runs shows.
    const std::uint64_t number = check ? count + 1 - turn : turn;
    const sim::Plan plan = fuzz::draw_plan(world, number);
    const sim::RunResult result = sim::run(world, plan);
    lines[number] = fmt::format("{:016x} after {} events", result.trace_hash, result.events);
    const std::string_view flaw = check ? find_flaw(world, plan, result.trace_hash) : "";
    if (flaw.empty()) continue;
    fmt::print(stderr, "plan {}: {}\n{}", number, flaw, sim::print_scenario({.plan = plan}));
    ++flaws;
  }
  for (const auto& [number, line] : lines) fmt::print("plan {}: {}\n", number, line);
  return flaws == 0 ? 0 : 1;
}

}  // namespace
}  // namespace stalemate

int main(int argc, char** argv) {
  const std::vector<std::string_view> words(argv + 1, argv + argc);
  const bool check = words.size() == 2 && words[1] == "--check";
  std::uint64_t count = 0;
  if ((words.size() != 1 && !check) ||
      std::from_chars(words[0].begin(), words[0].end(), count).ptr != words[0].end() ||
      count == 0) {
    fmt::print(stderr, "usage: print_hashes PLANS [--check], where PLANS is 1 or more\n");
    return 2;
  }
  return stalemate::print_hashes(count, check);
}
