#include "stalemate/aimed/search.hpp"

#include "batch.hpp"
#include "faults/disturb.hpp"
#include "samples/learn.hpp"
#include "users/sample_users.hpp"
#include "users/verb_users.hpp"

namespace stalemate::aimed {

AimedSearch::AimedSearch(Target target, const std::vector<sim::Value>& samples, fuzz::Search search,
                         sim::Runner& runner)
    : target_(std::move(target)), search_(std::move(search)) {
  if (samples.empty()) {
    users_ = std::make_shared<VerbUsers>(target_, search_.filter);
    return;
  }
  Lessons lessons = learn_from_samples(target_, samples, runner);
  users_ = std::make_shared<SampleUsers>(target_.world, std::move(lessons.setup),
                                         std::move(lessons.samples), search_.filter);
  gaps_ = std::move(lessons.gaps);
  notes_ = std::move(lessons.notes);
}

fuzz::Engine AimedSearch::engine(std::uint64_t seed, fuzz::Shard shard) const {
  return [this, seed, shard](fuzz::Worker& worker) {
    const Batch::Context context{target_, *users_, search_.filter, seed, worker};
    const std::uint64_t corpus_turns =
        (search_.corpus.size() + shard.count - 1 - shard.index) / shard.count;
    std::optional<Batch> batch;
    while (const auto run = worker.claim()) {
      if (*run < search_.corpus.size()) {
        worker.execute(search_.corpus[*run], {});
        continue;
      }
      // Each shard takes whole batches.
      const std::uint64_t turn = *run / shard.count - corpus_turns;
      const std::uint64_t number = turn / Batch::size * shard.count + shard.index;
      if (!batch || batch->number() != number) batch.emplace(context, number);
      batch->execute(turn % Batch::size);
    }
  };
}

std::vector<sim::Plan> AimedSearch::single_faults(sim::Runner& runner,
                                                  const sim::RunOptions& options) const {
  std::vector<Plan> plans;
  for (std::size_t index = 0; index < users_->size_of(Users::List::basics); ++index) {
    Plan workload = conform(users_->workload(Users::List::basics, index), target_.world);
    workload.seed = search_.seed;
    plans.push_back(workload);
    TrafficRecorder recorder(workload);
    const sim::RunResult clean = runner.run(workload, recorder.listening(options),
                                            [&] { return sim::to_wire(recorder.finish()); });
    if (clean.outcome() != sim::Outcome::pass) continue;
    const auto traffic = sim::from_wire<Traffic>(clean.collected);
    for (const Point& point : points_in(traffic, traffic.size() - 1, sim::Random(search_.seed))) {
      if (point.sort == Point::Sort::race_with_any) continue;
      if (auto plan = disturb(target_.world, workload, traffic, point, *users_, search_.filter))
        plans.push_back(std::move(*plan));
    }
  }
  return plans;
}

}  // namespace stalemate::aimed
