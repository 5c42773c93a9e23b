// Runs come in epochs, each twice as long as the one before. The first runs of each are observed,
// and later epochs make some of their plans from those that did something rare. A worker that did
// not get one of those runs takes another's note of it, or else runs it again. So every worker of
// every shard has the same seed pool.
#include "engines/seed_pool.hpp"
#include "generate/targeted_mutation.hpp"
#include "stalemate/fuzz/engines.hpp"
#include "stalemate/fuzz/generate.hpp"

namespace stalemate::fuzz {
namespace {

constexpr std::size_t most_edits = 5;
/// Also the length of the first epoch.
constexpr std::uint64_t runs_observed = 800;
constexpr std::size_t percent_from_pool = 70;

class SwarmWorker {
 public:
  SwarmWorker(const sim::WorldType& world, const Search& search, Worker& worker)
      : world_(world), search_(search), worker_(worker) {}

  void work() {
    while (const auto run = worker_.claim()) {
      if (*run < search_.corpus.size()) {
        worker_.execute(search_.corpus[*run], {});
      } else {
        // Corpus entries do not count, so that adding one does not change which plans are drawn.
        execute(*run - search_.corpus.size());
      }
    }
  }

 private:
  void execute(std::uint64_t number) {
    while (number >= 2 * epoch_start_ + runs_observed) close_epoch();
    if (number < epoch_start_ + runs_observed) {
      const auto& parent = observed_[number] = observe(plan_for(number), &Worker::execute);
      worker_.post(note_of(number), parent ? sim::to_wire(parent->seen) : "");
    } else {
      worker_.execute(plan_for(number), {});
    }
  }

  /// Null unless it passes: the offspring of a plan that fails would only fail in the same way.
  std::shared_ptr<const SeedPool::Parent> observe(sim::Plan plan,
                                                  sim::RunResult (Worker::*run)(const sim::Plan&,
                                                                                sim::RunOptions)) {
    Observer observer;
    const sim::RunResult result = (worker_.*run)(plan, observer.options());
    if (result.outcome() != sim::Outcome::pass) return nullptr;
    return std::make_shared<const SeedPool::Parent>(std::move(plan),
                                                    std::move(observer).finish(result));
  }

  void close_epoch() {
    for (std::uint64_t number = epoch_start_; number < epoch_start_ + runs_observed; ++number) {
      if (observed_.contains(number)) continue;
      sim::Plan plan = plan_for(number);
      if (const auto note = worker_.posted(note_of(number))) {
        if (note->empty()) continue;
        observed_[number] = std::make_shared<const SeedPool::Parent>(
            std::move(plan), sim::from_wire<Observation>(*note));
      } else {
        observed_[number] = observe(std::move(plan), &Worker::run_uncounted);
      }
    }
    for (const auto& [number, parent] : std::exchange(observed_, {})) {
      if (parent) seed_pool_.add(parent);
    }
    epoch_start_ = 2 * epoch_start_ + runs_observed;
    ++epoch_;
  }

  std::uint64_t note_of(std::uint64_t number) const {
    return epoch_ * runs_observed + number - epoch_start_;
  }

  sim::Plan plan_for(std::uint64_t number) const {
    const std::uint64_t seed = mix(mix(0, search_.seed), number);
    sim::Random random = sim::Random(seed).fork("source");
    if (!seed_pool_.empty() && random.percent(percent_from_pool)) {
      const auto& [parent, site] = seed_pool_.pick(random);
      return mutate_around(world_, parent->plan, parent->seen, site, seed, search_.filter);
    }
    if (!search_.from) return draw_plan(world_, seed, search_.filter);

    sim::Plan plan = *search_.from;
    for (std::size_t left = number == 0 ? 0 : random.between(1, most_edits); left > 0; --left) {
      plan = mutate_plan(world_, plan, random.next(), search_.filter);
    }
    return plan;
  }

  const sim::WorldType& world_;
  const Search& search_;
  Worker& worker_;
  SeedPool seed_pool_;
  std::uint64_t epoch_ = 0;
  std::uint64_t epoch_start_ = 0;
  /// Of the present epoch, by number.
  std::map<std::uint64_t, std::shared_ptr<const SeedPool::Parent>> observed_;
};

}  // namespace

Engine swarm_engine(const sim::WorldType& world, Search search) {
  return [&world, search = std::move(search)](Worker& worker) {
    SwarmWorker(world, search, worker).work();
  };
}

}  // namespace stalemate::fuzz
