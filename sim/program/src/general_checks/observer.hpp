#pragma once

#include <vector>

#include "general_checks/object_log.hpp"
#include "general_checks/observation.hpp"
#include "pacing/program_pacer.hpp"

namespace stalemate::program {

/// What to do with a run once it is at rest.
struct Epilogue {
  /// Go on watching until then.
  std::optional<Instant> until;
  bool restarts = true;
};

/// Makes the Observation of one run. It changes nothing before the epilogue.
class Observer {
 public:
  Observer(const sim::WorldType& world, const ProgramOptions& options)
      : world_(world), options_(options) {}

  /// Call it once the program has joined the stage.
  void follow(sim::Stage& stage);
  /// The two parts of the epilogue.
  void watch_at_rest(std::optional<Instant> until, ProgramPacer& pacer, const OutputLog& output);
  void restart(ProgramPacer& pacer);
  Observation finish(const sim::Plan& plan, const sim::RunResult& result) &&;

 private:
  struct Refusal {
    Instant at;
    std::string description;
    LateWork work;
  };

  void on_answer(const sim::AnsweredCall& answered);
  void note_periodic_changes(Instant since);
  void note_late_work(Instant since);
  void note_changes_after_rest(std::size_t first);
  void note_deletions_and_finalizers();
  void note_requests(const sim::RunResult& result);
  void add_effects(SeenRequest& request) const;
  void hash_users_changes();

  const sim::WorldType& world_;
  const ProgramOptions& options_;
  sim::Stage* stage_ = nullptr;
  ObjectLog log_;
  std::vector<Refusal> refusals_;
  /// When a user's request was last answered.
  Instant last_request_;
  Observation seen_;
};

}  // namespace stalemate::program
