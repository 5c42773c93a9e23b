// Runs the workloads several times, interleaved so that a busy spell hits them all alike, and
// prints the median of each counter.
#include <algorithm>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "growth.hpp"
#include "workloads.hpp"

namespace stalemate::bench {
namespace {

using Figures = std::map<std::string, double>;

class Collector : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& context) override {
    PrintBasicContext(&std::cerr, context);
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      for (const auto& [name, counter] : run.counters) samples_[name].push_back(counter.value);
    }
  }

  Figures medians() {
    Figures figures;
    for (auto& [name, values] : samples_) {
      std::ranges::sort(values);
      figures[name] = values[values.size() / 2];
    }
    return figures;
  }

 private:
  std::map<std::string, std::vector<double>> samples_;
};

void print_json(const Figures& figures) {
  std::vector<std::string> members;
  for (const auto& [name, value] : figures) {
    members.push_back(fmt::format("\"{}\": {:.2f}", name, value));
  }
  fmt::print("{{{}}}\n", fmt::join(members, ", "));
}

void print_table(const Figures& figures) {
  fmt::print("{:<28}{:>14}{:>12}\n", "", "a CPU-second", "x SimGrid");
  const auto row = [&](const std::string& name, std::string_view title, bool compared) {
    if (!figures.contains(name)) return;
    fmt::print("{:<28}{:>14.0f}", title, figures.at(name));
    if (compared && figures.contains("simgrid")) {
      fmt::print("{:>12.1f}", figures.at(name) / figures.at("simgrid"));
    }
    fmt::print("\n");
  };
  row("simgrid", "SimGrid, messages", true);
  row("kernel", "Kernel, messages", true);
  row("heap", "Bare heap, messages", true);
  row("world_events", "Whole system, events", true);
  row("world_runs", "Whole system, runs", false);
  if (figures.contains("mean_steps")) {
    fmt::print("The plans average {:.1f} steps.\n", figures.at("mean_steps"));
    fmt::print("Two jobs do {:.2f} times the runs a second of one.\n", figures.at("two_jobs"));
  }
  for (const Growth& growth : growths()) {
    const std::string name(growth.name);
    if (!figures.contains(name + "_time")) continue;
    fmt::print("From {} to {} {}: {:.1f} times the time, and {:.1f} times the memory.\n",
               growth.size / 10, growth.size, name, figures.at(name + "_time"),
               figures.at(name + "_memory"));
  }
}

BENCHMARK(kernel_messages);
BENCHMARK(simgrid_messages);
BENCHMARK(heap_messages);
BENCHMARK(swarm_campaigns)->Iterations(1);
BENCHMARK(tenfold_growth)->Iterations(1);

}  // namespace
}  // namespace stalemate::bench

int main(int argc, char** argv) {
  if (argc == 4 && argv[1] == stalemate::bench::growth_flag) {
    return stalemate::bench::measure_one_size(argv[2], std::stoi(argv[3]));
  }
  // Later flags win, so the user's can override these.
  std::vector<std::string> words{argv[0], "--benchmark_repetitions=5",
                                 "--benchmark_enable_random_interleaving=true"};
  words.insert(words.end(), argv + 1, argv + argc);
  const bool json = std::erase(words, "--json") > 0;
  std::vector<char*> arguments;
  arguments.reserve(words.size());
  for (std::string& word : words) arguments.push_back(word.data());
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;

  stalemate::bench::Collector collector;
  if (benchmark::RunSpecifiedBenchmarks(&collector) == 0) return 2;
  (json ? stalemate::bench::print_json : stalemate::bench::print_table)(collector.medians());
  return 0;
}
