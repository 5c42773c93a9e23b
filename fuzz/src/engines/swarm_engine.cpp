// Some runs are lessons: they are observed, and later plans are made from those that did something
// rare. Every worker of every shard learns the same lessons in the same order, so a run's plan does
// not depend on who runs it. A worker that did not get a lesson's run takes another's note of it,
// or else runs it again.
#include <algorithm>
#include <deque>
#include <map>
#include <stdexcept>

#include "engines/seed_pool.hpp"
#include "generate/swarm.hpp"
#include "generate/targeted_mutation.hpp"
#include "observe/observer.hpp"
#include "stalemate/fuzz/engines.hpp"
#include "stalemate/fuzz/generate.hpp"

namespace stalemate::fuzz {
namespace {

constexpr std::size_t most_edits = 5;
/// Each of the first runs is a lesson. After twice this many, each doubling of the campaign has
/// this many, evenly spread, which bounds what a shard or a resumed campaign must run again.
constexpr std::uint64_t lessons_per_doubling = 4096;
/// The same, where each run is one of an outside program.
constexpr std::uint64_t slow_lessons_per_doubling = 256;
/// A plan knows nothing of the last few lessons, so no worker waits for another.
constexpr std::uint64_t lessons_unheard = 48;
/// Nearly every early run has a new edge, and would have to be repeated.
constexpr std::uint64_t first_run_with_edges = 1200;
/// The share rises to this, by a point in so many runs.
constexpr std::uint64_t percent_from_pool = 70;
constexpr std::uint64_t runs_per_percent = 10;

// The keys of a lesson's notes.
std::uint64_t note_with_lesson(std::uint64_t lesson) {
  return 2 * lesson;
}
std::uint64_t note_that_begun(std::uint64_t lesson) {
  return 2 * lesson + 1;
}

class SwarmWorker {
 public:
  SwarmWorker(const sim::WorldType& world, const Search& search, Worker& worker)
      : world_(world), search_(search), worker_(worker), targets_(world) {}

  void work() {
    while (const auto run = worker_.claim()) {
      while (run_of_lesson(next_lesson()) <= *run) {
        if (unheard_.size() == lessons_unheard) learn();
        const std::uint64_t number = run_of_lesson(next_lesson());
        sim::Random random = source_of(number);
        unheard_.push_back({number, is_from_pool(number, random) ? pool_.draw(random) : Entry()});
      }
      if (!unheard_.empty() && unheard_.back().run == *run) {
        observe(unheard_.size() - 1, &Worker::execute);
      } else {
        sim::Random random = source_of(*run);
        worker_.execute(plan_for(*run, is_from_pool(*run, random) ? pool_.pick(random) : Entry()),
                        {});
      }
    }
  }

 private:
  using Entry = SeedPool::Entry;
  using Run = sim::RunResult (Worker::*)(const sim::Plan&, sim::RunOptions);

  struct UnheardLesson {
    std::uint64_t run = 0;
    /// Drawn from the pool as it was at that run.
    Entry origin;
    /// If this worker has run it.
    std::optional<Lesson> lesson;
  };

  std::uint64_t run_of_lesson(std::uint64_t lesson) const {
    const std::uint64_t each =
        world_.run_with_program ? slow_lessons_per_doubling : lessons_per_doubling;
    return lesson < each ? lesson : (each + lesson % each) << (lesson / each - 1);
  }
  std::uint64_t next_lesson() const { return lessons_learnt_ + unheard_.size(); }

  std::uint64_t seed_of(std::uint64_t run) const { return mix(mix(0, search_.seed), run); }
  sim::Random source_of(std::uint64_t run) const {
    return sim::Random(seed_of(run)).fork("source");
  }
  bool is_from_pool(std::uint64_t run, sim::Random& random) const {
    return run > search_.corpus.size() &&
           random.percent(std::min(run / runs_per_percent, percent_from_pool));
  }

  /// The pool refers to thousands of plans, which would take most of a worker's memory. So they are
  /// read back from the notes.
  Parent parent_in(std::uint64_t lesson) const {
    if (const auto kept = unposted_parents_.find(lesson); kept != unposted_parents_.end())
      return sim::from_wire<Parent>(kept->second);
    const std::optional<std::string> note = worker_.posted(note_with_lesson(lesson));
    if (!note) throw std::runtime_error("cannot read back a plan from the temporary folder");
    return sim::from_wire<Parent>(sim::from_wire<Lesson>(*note).parent);
  }

  sim::Plan plan_for(std::uint64_t run, const Entry& origin) const {
    if (run < search_.corpus.size()) return search_.corpus[run];
    const std::uint64_t seed = seed_of(run - search_.corpus.size());
    if (origin.lesson) {
      return mutate_around(world_, targets_, parent_in(*origin.lesson), origin.site, seed,
                           search_.filter);
    }
    if (!search_.from) return draw_plan(world_, seed, search_.filter);

    sim::Plan plan = *search_.from;
    if (run == search_.corpus.size()) return plan;
    sim::Random random(seed);
    for (std::size_t left = random.between(1, most_edits); left > 0; --left)
      plan = mutate_plan(world_, plan, random.next(), search_.filter);
    return plan;
  }

  /// No worker here claims another shard's lesson, or one from before a resumption. So the first to
  /// see that such a one will soon be needed runs it for them all.
  void prepare(std::size_t index) {
    const std::uint64_t lesson = lessons_learnt_ + index;
    if (unheard_[index].lesson || worker_.posted(note_with_lesson(lesson)) ||
        worker_.posted(note_that_begun(lesson))) {
      return;
    }
    worker_.post(note_that_begun(lesson), "");
    observe(index, &Worker::run_uncounted);
  }

  void learn() {
    prepare(lessons_unheard / 4);
    std::optional<Lesson>& lesson = unheard_.front().lesson;
    const std::uint64_t key = note_with_lesson(lessons_learnt_);
    if (!lesson && !worker_.posted(key)) observe(0, &Worker::run_uncounted);
    // Two runs of a plan can differ if the world does not repeat. The pool will read the note.
    if (const std::optional<std::string> note = worker_.posted(key)) {
      lesson = sim::from_wire<Lesson>(*note);
    } else if (lesson) {
      unposted_parents_[lessons_learnt_] = lesson->parent;
    }
    if (lesson) pool_.learn(*lesson, lessons_learnt_, unheard_.front().run);
    unheard_.pop_front();
    ++lessons_learnt_;
  }

  void observe(std::size_t index, Run run) {
    UnheardLesson& unheard = unheard_[index];
    unheard.lesson = lesson_of(plan_for(unheard.run, unheard.origin), unheard.run, run);
    worker_.post_first(note_with_lesson(lessons_learnt_ + index), sim::to_wire(*unheard.lesson));
  }

  /// Empty unless it passes: the offspring of a plan that fails would only fail in the same way.
  Lesson lesson_of(sim::Plan plan, std::uint64_t number, Run run) {
    Observer observer(world_, targets_, plan);
    sim::RunOptions options = observer.options();
    std::vector<Edge> new_edges;
    if (number >= first_run_with_edges && !world_.run_with_program) {
      clear_edge_counters();
      options.on_passed = [&, finish = options.on_passed](sim::Stage& stage) {
        finish(stage);
        new_edges = pool_.edges().others_run();
      };
    }
    const sim::RunResult result = (worker_.*run)(plan, std::move(options));
    if (result.outcome() != sim::Outcome::pass) return {};

    auto [seen, features] = std::move(observer).finish(result);
    for (int left = 2; left > 0 && !new_edges.empty(); --left)
      new_edges = locate(plan, std::move(new_edges), features);
    Lesson lesson{std::move(features), result.events};
    if (pool_.sift(lesson, number))
      lesson.parent = sim::to_wire(Parent{std::move(plan), std::move(seen)});
    return lesson;
  }

  /// Runs the plan again, until it has met each of the edges, and adds them with their sites.
  ///
  /// Some code runs once in a process, such as that which sets a static variable, and so differs
  /// from worker to worker. If the first run had any, this adds nothing, and returns the new edges
  /// of the second.
  std::vector<Edge> locate(const sim::Plan& plan, std::vector<Edge> unmet,
                           std::vector<Feature>& features) {
    std::vector<Feature> met;
    std::vector<Edge> others;
    Observer observer(world_, targets_, plan, [&](const Site& site) {
      std::erase_if(unmet, [&](Edge edge) {
        if (has_run(edge)) met.push_back({Feature::Sort::edge, edge, site});
        return has_run(edge);
      });
    });
    sim::RunOptions options = observer.options();
    options.on_step = [&, begin_step = options.on_step](std::size_t step) {
      begin_step(step);
      if (unmet.empty()) throw sim::Inconclusive("it has met all its new edges");
    };
    options.on_passed = [&, finish = options.on_passed](sim::Stage& stage) {
      finish(stage);
      if (!unmet.empty()) others = pool_.edges().others_run();
    };
    clear_edge_counters();
    worker_.run_uncounted(plan, std::move(options));
    if (unmet.empty()) features.insert(features.end(), met.begin(), met.end());
    return others;
  }

  const sim::WorldType& world_;
  const Search& search_;
  Worker& worker_;
  const TargetTables targets_;
  SeedPool pool_;
  /// By lesson: those whose notes were dropped, as on a full disk.
  std::map<std::uint64_t, std::string> unposted_parents_;
  std::uint64_t lessons_learnt_ = 0;
  /// The lessons that follow those, up to the present run.
  std::deque<UnheardLesson> unheard_;
};

}  // namespace

Engine swarm_engine(const sim::WorldType& world, Search search) {
  return [&world, search = std::move(search)](Worker& worker) {
    SwarmWorker(world, search, worker).work();
  };
}

}  // namespace stalemate::fuzz
