// The plain fuzz target: one worker, with libFuzzer and not a parent in charge of its process.
#include <algorithm>
#include <csignal>
#include <cstdlib>

#include <fmt/format.h>

#include "campaign/plan_executor.hpp"
#include "campaign/result_aggregator.hpp"
#include "engines/libfuzzer_driver.hpp"
#include "stalemate/sim/runner/child_process.hpp"

namespace stalemate::fuzz {
namespace {

// A signal handler and an exit handler can reach nothing else.
volatile std::sig_atomic_t target_interrupted = 0;
const std::function<void()>* on_target_exit = nullptr;

/// With these flags libFuzzer only prints, tends a corpus, or starts processes that do the search.
bool searches_here(const std::vector<std::string>& arguments) {
  return std::ranges::none_of(arguments, [](const std::string& word) {
    constexpr std::array flags{"-help=",          "-fork=",         "-jobs=",
                               "-merge=",         "-merge_inner=",  "-set_cover_merge=",
                               "-minimize_crash", "-cleanse_crash="};
    return !word.ends_with("=0") &&
           std::ranges::any_of(flags, [&](const char* flag) { return word.starts_with(flag); });
  });
}

}  // namespace

void run_fuzz_target(const sim::WorldType& world, const SearchFilter& filter,
                     const CampaignOptions& options, std::vector<std::string> arguments,
                     const std::function<int(const CampaignSummary&)>& conclude) {
  const bool searches = searches_here(arguments);
  ResultAggregator results(world, options);
  std::set<std::string> gaps;
  const std::function<void()> finish = [&] {
    CampaignSummary summary{.result = results.result(), .gaps = {gaps.begin(), gaps.end()}};
    summary.result.interrupted = target_interrupted != 0;
    const bool has_a_verdict = searches || !summary.result.findings.empty();
    if (const int status = has_a_verdict ? conclude(summary) : 0) sim::exit_child(status);
  };
  // libFuzzer ends with exit(0), whatever was found.
  on_target_exit = &finish;
  std::atexit([] { (*on_target_exit)(); });

  // The user's flags come later, and so win.
  std::vector<std::string> defaults{plain_schedule, fmt::format("-max_len={}", least_input_room)};
  if (searches) {
    // With SIGUSR1 and SIGUSR2 libFuzzer would end early too, and with a status of zero.
    for (const char* name : {"int", "term", "usr1", "usr2"}) {
      defaults.push_back(fmt::format("-handle_{}=0", name));
    }
    for (const int signal : {SIGINT, SIGTERM, SIGUSR1, SIGUSR2}) {
      std::signal(signal, [](int /*signal*/) {
        // The second time, since a run that hangs never comes to its end.
        if (target_interrupted != 0) std::_Exit(3);
        target_interrupted = 1;
      });
    }
  }
  arguments.insert(arguments.begin() + 1, defaults.begin(), defaults.end());

  RunCounter turns{.end = std::numeric_limits<std::uint64_t>::max()};
  const Shared<WorkerState> state;
  SharedObservations observations;
  const auto take = [&](RunReport report) {
    results.add(std::move(report));
    if (results.satisfied()) std::abort();
    if (target_interrupted != 0) finish();
  };
  PlanExecutor executor(world, options, {0, turns, observations, results.known()}, *state, take);
  drive_libfuzzer(world, {.filter = filter}, executor, std::move(arguments),
                  [&](const std::string& cause) { gaps.insert("an input was skipped: " + cause); });
}

}  // namespace stalemate::fuzz
