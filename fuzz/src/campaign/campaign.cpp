#include "stalemate/fuzz/campaign.hpp"

#include <algorithm>
#include <list>
#include <thread>

#include <poll.h>

#include "campaign/result_aggregator.hpp"
#include "campaign/worker_process.hpp"
#include "stalemate/runtime/hash.hpp"

namespace stalemate::fuzz {
namespace {

constexpr Duration tick = 100ms;
/// Reports gather in the pipes for this long. To wake for each would take a core from a worker.
constexpr std::chrono::milliseconds gathering = 4ms;
constexpr std::uint64_t ticks_between_checkpoints = 20;
/// How long an interrupted campaign lets its workers finish what they are shrinking.
constexpr Duration grace = 5s;
/// In a row, with nothing reported and no new plan to suspect.
constexpr int most_unexplained_deaths = 3;

std::uint64_t turns_of(const CampaignOptions& options) {
  const std::uint64_t runs = options.runs.value_or(std::numeric_limits<std::int64_t>::max());
  const Shard& shard = options.shard;
  return runs > shard.index ? (runs - shard.index - 1) / shard.count + 1 : 0;
}

class Supervisor {
 public:
  Supervisor(const sim::WorldType& world, const Engine& engine, const CampaignOptions& options)
      : world_(world), engine_(engine), options_(options), results_(world, options) {
    turns_->next = results_.runs();
    turns_->end = has_reached_a_limit() ? 0 : turns_of(options);
  }

  CampaignResult run() {
    results_.checkpoint();
    for (std::size_t job = 0; job < options_.jobs; ++job) start_worker();
    Duration since_tick = tick;
    for (sim::ActiveTime time; !workers_.empty();) {
      collect();
      std::this_thread::sleep_for(gathering);
      const Duration passed = time.lap();
      const auto is_suspended = [](const auto& worker) { return worker.process().is_suspended(); };
      if (workers_.empty() || !std::ranges::all_of(workers_, is_suspended))
        results_.add_time(passed);
      since_tick += passed;
      if (since_tick >= tick) on_tick(std::exchange(since_tick, {}));
    }
    CampaignResult result = results_.result();
    result.interrupted = was_cut_short_ || !has_reached_a_limit();
    return result;
  }

 private:
  bool has_reached_a_limit() const {
    return results_.satisfied() || results_.runs() >= turns_of(options_) ||
           (options_.time && results_.elapsed_s() >= to_seconds(*options_.time));
  }

  void start_worker(std::optional<LostRun> lost = std::nullopt) {
    const std::uint64_t serial = options_.shard.index + workers_started_++ * options_.shard.count;
    workers_.emplace_back(world_, engine_, options_,
                          WorkerContext{serial, *turns_, observations_, results_.known(), suspects_,
                                        std::move(lost)});
  }

  /// The plan may be innocent, so the new worker runs it again before anything is reported.
  void replace(const WorkerProcess& dead, const sim::Death& death) {
    const std::string_view plan = dead.running_plan();
    const bool is_explained = !plan.empty() && suspects_.insert(hash_text(plan)).second;
    if (is_explained || dead.has_reported()) unexplained_deaths_ = 0;
    // A crash in an engine or a generator would not be found by running a plan again.
    if (++unexplained_deaths_ > most_unexplained_deaths || (plan.empty() && death.is_own_fault)) {
      throw std::runtime_error((death.kind == sim::Abort::hang ? "a worker hung" : death.text) +
                               " outside any run");
    }
    std::optional<LostRun> lost = dead.lost_run();
    if (lost || turns_->next < turns_->end) start_worker(std::move(lost));
  }

  void collect() {
    std::vector<pollfd> pipes;
    for (const auto& worker : workers_) pipes.push_back({worker.process().descriptor(), POLLIN});
    const auto wait_ms = static_cast<int>(sim::ActiveTime::tick.count());
    if (::poll(pipes.data(), pipes.size(), wait_ms) <= 0) return;
    auto worker = workers_.begin();
    for (const pollfd& pipe : pipes) {
      if (pipe.revents != 0) {
        for (RunReport& report : worker->collect()) results_.add(std::move(report));
        if (results_.satisfied()) turns_->end_before(0);
      }
      if (!worker->process().has_ended()) {
        ++worker;
        continue;
      }
      if (const auto death = worker->death()) replace(*worker, *death);
      worker = workers_.erase(worker);
    }
  }

  void on_tick(Duration passed) {
    if (has_reached_a_limit()) turns_->end_before(0);
    if (since_stop_) {
      *since_stop_ += passed;
    } else if (options_.should_stop && options_.should_stop()) {
      since_stop_ = 0s;
      turns_->end_before(0);
    }
    if (since_stop_ > grace && !workers_.empty()) {
      was_cut_short_ = true;
      workers_.clear();
    }
    for (WorkerProcess& worker : workers_) worker.watch_for_hang(passed);
    if (options_.on_progress) options_.on_progress(results_.result());
    if (++ticks_ % ticks_between_checkpoints == 0) results_.checkpoint();
  }

  const sim::WorldType& world_;
  const Engine& engine_;
  const CampaignOptions& options_;
  std::uint64_t ticks_ = 0;
  /// Since the campaign was asked to stop.
  std::optional<Duration> since_stop_;
  /// Workers were killed with runs under way.
  bool was_cut_short_ = false;
  int unexplained_deaths_ = 0;
  ResultAggregator results_;
  Shared<RunCounter> turns_;
  SharedObservations observations_;
  std::list<WorkerProcess> workers_;
  std::set<std::uint64_t> suspects_;
  /// After a resumption, workers must not repeat the seeds of the earlier ones.
  std::uint64_t workers_started_ = results_.runs();
};

}  // namespace

CampaignResult run_campaign(const sim::WorldType& world, const Engine& engine,
                            const CampaignOptions& options) {
  STALEMATE_ASSERT(options.jobs > 0 && options.shard.index < options.shard.count);
  return Supervisor(world, engine, options).run();
}

}  // namespace stalemate::fuzz
