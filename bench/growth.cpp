// What ten times the size costs. Each scenario is read and run in a fresh process, so that its
// memory is its own.
#include "growth.hpp"

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <fstream>

#include <fmt/format.h>
#include <unistd.h>

#include "stalemate/sim/plan/scenario_file.hpp"
#include "stalemate/sim/run.hpp"
#include "stalemate/world/control_plane.hpp"

namespace stalemate::bench {
namespace {

/// `pattern` for each number below `count`: {0} is the number, {1} a tenth of it, and {2} its
/// remainder by three.
std::string repeated(int count, std::string_view pattern) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i / 10, i % 3);
  return text;
}

std::string with_agents(int count) {
  return "world: {clusters: {east: {servers: 3, agents: [" + repeated(count, "n{0}, ") +
         "]}}}\nsteps:\n";
}

std::string agents(int count) {
  return with_agents(count) +
         fmt::format("- run-job: {{job: web, count: {}, checks: [{{name: alive}}]}}", count);
}

std::string instances(int count) {
  return "world: {clusters: {east: {}, west: {}}}\nsteps:\n" +
         repeated(count,
                  "- register: {{cluster: east, node: n{1}, service-id: i{0}, service: s{2}}}\n") +
         "- peer: {exporter: east, importer: west}\n"
         "- export: {cluster: east, to: west, service: '*'}\n";
}

constexpr std::string_view in_kubernetes = "world: {kubernetes: {}}\nsteps:\n";

/// So many owners, each made by a request of its own.
std::string owners(std::string_view verb, std::string_view keys, int count) {
  return std::string(in_kubernetes) +
         repeated(count, fmt::format("- {}: {{{{name: s{{0}}, {}}}}}\n", verb, keys));
}

/// One owner is made, comes to rest, and is changed. In `made`, {0} is the number of its pods.
std::string one_owner(std::string_view verb, std::string_view made, std::string_view changed,
                      int count) {
  return fmt::format("{0}- {1}: {{name: web, {2}}}\n- settle\n- {1}: {{name: web, {3}}}",
                     in_kubernetes, verb, fmt::format(fmt::runtime(made), count), changed);
}

std::string steps(int count) {
  return "world: {kubernetes: {}, clusters: {east: {agents: [n1]}}}\nsteps:\n" +
         repeated(count / 5,
                  "- apply-statefulset: {{name: web, replicas: 2, template: v{2}}}\n"
                  "- crash: {{process: statefulset-controller, for: 100ms}}\n"
                  "- register: {{node: db, service: db, port: 808{2}}}\n"
                  "- run-job: {{job: web, count: {2}}}\n"
                  "- wait: 1s\n");
}

std::string allocations_replaced_in_turn(int count) {
  return with_agents(10) + fmt::format("- run-job: {{job: web, count: {}}}\n- settle\n", count) +
         fmt::format("- run-job: {{job: web, count: {}, image: v2}}", count);
}

const std::vector<Growth> all_growths{
    {"agents", 1'000, agents},
    {"instances", 10'000, instances},
    {"steps", 10'000, steps},
    {"allocations_replaced_in_turn", 1'000, allocations_replaced_in_turn},
    {"sets", 1'000, std::bind_front(owners, "apply-statefulset", "replicas: 3")},
    {"deployments", 1'000, std::bind_front(owners, "apply-deployment", "replicas: 3")},
    {"jobs", 1'000, std::bind_front(owners, "apply-job", "completions: 3, parallelism: 3")},
    {"pods_of_one_set", 1'000,
     std::bind_front(one_owner, "apply-statefulset", "replicas: {0}", "template: v2")},
    {"claims_of_one_set", 1'000,
     std::bind_front(one_owner, "apply-set-with-claims", "replicas: {0}, when-scaled: Delete",
                     "replicas: 0")},
    {"pods_of_one_replica_set", 1'000,
     std::bind_front(one_owner, "apply-replicaset", "replicas: {0}", "replicas: 0")},
    {"pods_of_one_deployment", 1'000,
     std::bind_front(one_owner, "apply-deployment",
                     "replicas: {0}, max-surge: 1, max-unavailable: 0", "template: v2")},
    {"pods_of_one_job", 1'000,
     std::bind_front(one_owner, "apply-job", "completions: {0}, parallelism: {0}",
                     "suspend: true")}};

double peak_kib() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  double kib = 0;
  status >> kib;
  return kib;
}

struct Cost {
  double cpu_s = 0;
  double kib = 0;
};

Cost cost_in_child(std::string_view name, int size) {
  const std::string command =
      fmt::format("/proc/{}/exe {} {} {}", ::getpid(), growth_flag, name, size);
  // NOLINTNEXTLINE(bugprone-command-processor,cert-env33-c): every word of it is ours.
  std::FILE* child = ::popen(command.c_str(), "r");
  STALEMATE_ASSERT(child != nullptr);
  Cost cost;
  const std::size_t read = std::fread(&cost, sizeof cost, 1, child);
  STALEMATE_ASSERT(::pclose(child) == 0 && read == 1);
  return cost;
}

}  // namespace

std::span<const Growth> growths() {
  return all_growths;
}

int measure_one_size(std::string_view name, int size) {
  const sim::WorldType world = world::control_plane();
  const auto play = [&](int count) {
    const std::string text = std::ranges::find(all_growths, name, &Growth::name)->scenario(count);
    const sim::RunResult result =
        sim::run(world, sim::parse_scenario("version: 1\n" + text, world).plan);
    STALEMATE_ASSERT(result.outcome() == sim::Outcome::pass && result.warnings.empty());
  };
  // Loading the code would cost both sizes the same, and flatter the ratio.
  play(10);
  const double kib_before = peak_kib();
  const std::clock_t started = std::clock();
  play(size);
  const Cost cost{static_cast<double>(std::clock() - started) / CLOCKS_PER_SEC,
                  peak_kib() - kib_before};
  return std::fwrite(&cost, sizeof cost, 1, stdout) == 1 ? 0 : 1;
}

void tenfold_growth(benchmark::State& state) {
  while (state.KeepRunning()) {
    for (const Growth& growth : all_growths) {
      const Cost small = cost_in_child(growth.name, growth.size / 10);
      const Cost large = cost_in_child(growth.name, growth.size);
      state.counters[fmt::format("{}_time", growth.name)] = large.cpu_s / small.cpu_s;
      state.counters[fmt::format("{}_memory", growth.name)] = large.kib / std::max(small.kib, 4.0);
    }
  }
}

}  // namespace stalemate::bench
