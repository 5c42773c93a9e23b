#include "stalemate/fuzz/campaign.hpp"

#include <list>

#include <poll.h>
#include <sys/resource.h>

#include "campaign/tally.hpp"
#include "campaign/worker_process.hpp"
#include "stalemate/runtime/hash.hpp"

namespace stalemate::fuzz {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds tick = 100ms;
/// How long an interrupted campaign lets its workers finish what they are shrinking.
constexpr Duration grace = 5s;
constexpr std::size_t most_fatal_plans_remembered = 1000;

/// Of this process, and of the children that it has waited for.
double cpu_seconds() {
  double seconds = 0;
  for (const auto whose : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    ::getrusage(whose, &usage);
    for (const timeval& time : {usage.ru_utime, usage.ru_stime}) {
      seconds += static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
    }
  }
  return seconds;
}

std::uint64_t turns_of(const CampaignOptions& options) {
  const std::uint64_t runs = options.runs.value_or(std::numeric_limits<std::int64_t>::max());
  const Shard& shard = options.shard;
  return runs > shard.index ? (runs - shard.index - 1) / shard.count + 1 : 0;
}

class Supervisor {
 public:
  Supervisor(const sim::WorldType& world, const Engine& engine, const CampaignOptions& options)
      : world_(world), engine_(engine), options_(options), tally_(world, options) {
    turns_->end = turns_of(options);
  }

  CampaignResult run() {
    for (std::size_t job = 0; job < options_.jobs; ++job) start_worker();
    Clock::time_point next_tick = start_;
    while (!workers_.empty()) {
      collect();
      if (Clock::now() < next_tick) continue;
      next_tick = Clock::now() + tick;
      on_tick();
    }
    tally_.finish();
    return result();
  }

 private:
  void start_worker() {
    const std::uint64_t serial = options_.shard.index + workers_started_++ * options_.shard.count;
    workers_.emplace_back(world_, engine_, options_,
                          Briefing{serial, *turns_, tally_.known(), fatal_});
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
        for (RunReport& report : worker->collect()) tally_.add(std::move(report));
        if (tally_.satisfied()) turns_->end_before(0);
        if (worker->died()) replace(*worker);
      }
      worker = worker->ended() ? workers_.erase(worker) : std::next(worker);
    }
  }

  void on_tick() {
    const Clock::time_point now = Clock::now();
    if (options_.time && now - start_ >= *options_.time) turns_->end_before(0);
    if (!interrupted_at_ && options_.should_stop && options_.should_stop()) {
      interrupted_at_ = now;
      turns_->end_before(0);
    }
    if (interrupted_at_ && now - *interrupted_at_ > grace) workers_.clear();
    // Ticks are counted, and not the clock, so that a suspended campaign does not wake to hangs.
    for (WorkerProcess& worker : workers_) worker.watch_for_hang(tick);
    if (options_.on_progress) options_.on_progress(result());
  }

  CampaignResult result() const {
    CampaignResult result = tally_.result();
    result.cpu_s = cpu_seconds() - cpu_s_at_start_;
    result.elapsed_s = std::chrono::duration<double>(Clock::now() - start_).count();
    result.interrupted = interrupted_at_.has_value();
    return result;
  }

  const sim::WorldType& world_;
  const Engine& engine_;
  const CampaignOptions& options_;
  Clock::time_point start_ = Clock::now();
  double cpu_s_at_start_ = cpu_seconds();
  std::optional<Clock::time_point> interrupted_at_;
  Tally tally_;
  Shared<Turns> turns_;
  std::list<WorkerProcess> workers_;
  std::set<std::uint64_t> fatal_;
  std::uint64_t workers_started_ = 0;
};

}  // namespace

CampaignResult run_campaign(const sim::WorldType& world, const Engine& engine,
                            const CampaignOptions& options) {
  STALEMATE_ASSERT(options.jobs > 0 && options.shard.index < options.shard.count);
  return Supervisor(world, engine, options).run();
}

}  // namespace stalemate::fuzz
