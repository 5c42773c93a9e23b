#include "stalemate/sim/runner/runner.hpp"

#include <algorithm>

#include <poll.h>

#include "runner/result_wire.hpp"
#include "stalemate/sim/runner/child_process.hpp"

namespace stalemate::sim {
namespace {

constexpr Duration least_trial_limit = 5s;
constexpr int trial_slack = 20;
constexpr std::size_t most_repeats = 10;

}  // namespace

/// One plan under a range of seeds.
struct Runner::Batch {
  const Plan& plan;
  const RunOptions& options;
  std::uint64_t count;
  std::function<std::string()> collect;
  std::function<bool(std::uint64_t seed, RunResult)> take;
};

RunResult Runner::run(const Plan& plan, const RunOptions& options,
                      const std::function<std::string()>& collect) {
  RunResult only;
  run_batch({plan, options, 1, collect, [&](std::uint64_t /*seed*/, RunResult result) {
               only = std::move(result);
               return true;
             }});
  return only;
}

void Runner::run_seeds(const Plan& plan, const RunOptions& options, std::uint64_t count,
                       const std::function<bool(std::uint64_t, RunResult)>& take) {
  run_batch({plan, options, count, {}, take});
}

std::function<std::optional<RunResult>()> Runner::start(const Plan& plan, RunOptions options) {
  if (!options_.isolated) return [] { return std::nullopt; };
  options.trace = nullptr;
  const auto child = std::make_shared<ChildProcess>([&](const ChildProcess::Send& send) {
    send(encode_result(sim::run(*world_, plan, options), nullptr));
  });
  return [this, child] {
    std::optional<RunResult> only;
    take_results(*child, 1, nullptr, [&](RunResult result) {
      only = std::move(result);
      return true;
    });
    return only;
  };
}

Repeats Runner::repeat(const Plan& plan, const RunOptions& options, const RunResult& first,
                       const std::function<bool(const RunResult&)>& fails) {
  Repeats repeats{.were_alike = first.program && first.program->escapes.empty()};
  do {
    const RunResult again = run(plan, options);
    ++repeats.count;
    if (fails(again)) ++repeats.failed;
    repeats.were_alike = repeats.were_alike && again.trace_hash == first.trace_hash;
  } while (!repeats.were_alike && repeats.count < most_repeats);
  return repeats;
}

Runner Runner::for_trials() const {
  Runner trials = *this;
  trials.options_.hang_limit =
      std::min(options_.hang_limit, least_trial_limit + trial_slack * slowest_run_);
  return trials;
}

RunResult Runner::run_here(const Batch& batch, std::uint64_t number) const {
  const auto run_plan = [&](const Plan& plan, const RunOptions& options) {
    if (options.trace != nullptr) *options.trace = {};
    RunResult result = sim::run(*world_, plan, options);
    if (batch.collect) result.collected = batch.collect();
    return result;
  };
  if (number == 0) return run_plan(batch.plan, batch.options);
  RunOptions options = batch.options;
  options.earlier_trace = nullptr;  // It is that of the first seed.
  return run_plan({batch.plan.world, batch.plan.seed + number, batch.plan.steps}, options);
}

void Runner::run_batch(const Batch& batch) {
  std::uint64_t number = 0;
  bool wanted = true;
  // Those of the present seed.
  std::vector<Death> deaths;
  const auto take = [&](RunResult result) {
    for (const Death& death : std::exchange(deaths, {})) death.qualify(result);
    if (options_.on_result) options_.on_result();
    wanted = batch.take(batch.plan.seed + number++, std::move(result));
    return wanted;
  };
  while (wanted && number < batch.count) {
    if (options_.heartbeat) options_.heartbeat();
    if (!options_.isolated) {
      take(run_here(batch, number));
    } else if (std::optional<Death> death = run_in_child(batch, number, take)) {
      deaths.push_back(std::move(*death));
      if (std::ssize(deaths) < options_.attempts) continue;
      if (batch.options.trace != nullptr) *batch.options.trace = {};
      take(deaths.back().as_result());
    }
  }
}

std::optional<Death> Runner::run_in_child(const Batch& batch, std::uint64_t first,
                                          const std::function<bool(RunResult)>& take) {
  Trace* const trace = batch.options.trace;
  ChildProcess child([&](const ChildProcess::Send& send) {
    for (std::uint64_t number = first; number < batch.count; ++number) {
      const RunResult result = run_here(batch, number);
      send(encode_result(result, trace));
    }
  });
  return take_results(child, batch.count - first, trace, take);
}

std::optional<Death> Runner::take_results(ChildProcess& child, std::uint64_t count, Trace* trace,
                                          const std::function<bool(RunResult)>& take) {
  Watchdog watchdog(options_.hang_limit);
  std::uint64_t left = count;
  for (ActiveTime time; !child.has_ended();) {
    pollfd pipe{child.descriptor(), POLLIN};
    if (::poll(&pipe, 1, static_cast<int>(ActiveTime::tick.count())) <= 0) {
      watchdog.watch(child, time.lap());
    } else {
      for (const std::string& message : child.receive()) {
        slowest_run_ = std::max(slowest_run_, watchdog.note_progress());
        --left;
        // After the last result, the child has only to flush what the world printed.
        if (!take(decode_result(message, *world_, trace)) && left > 0) return std::nullopt;
      }
      time.lap();
    }
    if (options_.heartbeat) options_.heartbeat();
  }
  return left == 0 ? std::nullopt : std::optional(watchdog.explain(child));
}

}  // namespace stalemate::sim
