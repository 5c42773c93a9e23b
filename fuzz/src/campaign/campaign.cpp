#include "stalemate/fuzz/campaign.hpp"

#include <list>
#include <thread>

#include <poll.h>

#include "campaign/result_aggregator.hpp"
#include "campaign/worker_process.hpp"
#include "stalemate/runtime/hash.hpp"

namespace stalemate::fuzz {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds tick = 100ms;
/// Reports gather in the pipes for this long. To wake for each would take a core from a worker.
constexpr std::chrono::milliseconds gathering = 4ms;
constexpr std::uint64_t ticks_between_checkpoints = 20;
/// How long an interrupted campaign lets its workers finish what they are shrinking.
constexpr Duration grace = 5s;
constexpr std::size_t most_fatal_plans_remembered = 1000;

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
    Clock::time_point next_tick = Clock::now();
    while (!workers_.empty()) {
      collect();
      std::this_thread::sleep_for(gathering);
      if (Clock::now() < next_tick) continue;
      next_tick = Clock::now() + tick;
      on_tick();
    }
    CampaignResult result = results_.result();
    result.interrupted = interrupted_at_ && !has_reached_a_limit();
    return result;
  }

 private:
  bool has_reached_a_limit() const {
    return results_.satisfied() || results_.runs() >= turns_of(options_) ||
           (options_.time && results_.elapsed_s() >= to_seconds(*options_.time));
  }

  void start_worker() {
    const std::uint64_t serial = options_.shard.index + workers_started_++ * options_.shard.count;
    workers_.emplace_back(world_, engine_, options_,
                          WorkerContext{serial, *turns_, *observations_, results_.known(), fatal_});
  }

  void replace(const WorkerProcess& dead) {
    if (fatal_.size() < most_fatal_plans_remembered) fatal_.insert(hash_text(dead.last_words()));
    if (turns_->next < turns_->end) start_worker();
  }

  void collect() {
    std::vector<pollfd> pipes;
    for (const WorkerProcess& worker : workers_) pipes.push_back({worker.descriptor(), POLLIN});
    if (::poll(pipes.data(), pipes.size(), static_cast<int>(tick.count())) <= 0) return;
    auto worker = workers_.begin();
    for (const pollfd& pipe : pipes) {
      if (pipe.revents != 0) {
        for (RunReport& report : worker->collect()) results_.add(std::move(report));
        if (results_.satisfied()) turns_->end_before(0);
        if (worker->died()) replace(*worker);
      }
      worker = worker->ended() ? workers_.erase(worker) : std::next(worker);
    }
  }

  void on_tick() {
    const Clock::time_point now = Clock::now();
    if (has_reached_a_limit()) turns_->end_before(0);
    if (!interrupted_at_ && options_.should_stop && options_.should_stop()) {
      interrupted_at_ = now;
      turns_->end_before(0);
    }
    if (interrupted_at_ && now - *interrupted_at_ > grace) workers_.clear();
    // Ticks are counted, and not the clock, so that a suspended campaign does not wake to hangs.
    for (WorkerProcess& worker : workers_) worker.watch_for_hang(tick);
    if (options_.on_progress) options_.on_progress(results_.result());
    if (++ticks_ % ticks_between_checkpoints == 0) results_.checkpoint();
  }

  const sim::WorldType& world_;
  const Engine& engine_;
  const CampaignOptions& options_;
  std::uint64_t ticks_ = 0;
  std::optional<Clock::time_point> interrupted_at_;
  ResultAggregator results_;
  Shared<RunCounter> turns_;
  Shared<SharedObservations> observations_;
  std::list<WorkerProcess> workers_;
  std::set<std::uint64_t> fatal_;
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
