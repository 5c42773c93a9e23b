#include "general_checks/general_checks.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "general_checks/conventions.hpp"

namespace stalemate::program {
namespace {

std::string key_in_feed(const std::string& key) {
  return fmt::format("{} {}", core::StoredObject::table, key);
}

/// The checks of one observation of a run: at its rest, or after it has been watched for longer.
class Checks {
 public:
  Checks(const Observation& run, References& references, const JudgeOptions& options,
         Judgement& judgement)
      : run_(run),
        references_(references),
        options_(options),
        judgement_(judgement),
        until_(run.watched_until) {}

  /// Those that name a cause come before those that see its effects.
  std::optional<Alarm> first_alarm() {
    using Check = std::optional<Alarm> (Checks::*)();
    const std::array<std::pair<std::string_view, Check>, 6> checks{{
        {check::wanted_not_removed, &Checks::wanted_not_removed},
        {check::deletion_completes, &Checks::deletion_completes},
        {check::restart, &Checks::restart_changes_nothing},
        {check::twin, &Checks::twin},
        {check::fresh_start, &Checks::fresh_start},
        {check::goes_quiet, &Checks::goes_quiet},
    }};
    for (const auto& [name, make] : checks) {
      // What a busy program has left undone, it may yet do.
      if (!is_on(name) || (run_.was_busy && name != check::goes_quiet)) continue;
      if (std::optional<Alarm> alarm = (this->*make)()) return alarm;
      if (!references_.gave_up()) continue;
      judgement_.applied.erase(name);
      judgement_.remarks.insert(
          fmt::format("{} saw a difference, and had too few comparable runs to judge it", name));
    }
    return std::nullopt;
  }

 private:
  bool is_on(std::string_view name) const {
    return std::ranges::count(options_.skipped, name) == 0;
  }

  /// Nobody answers any longer for what a user has orphaned.
  void drop_orphans(Differences& differences) const {
    const auto orphans = [](const SeenRequest& request) {
      return std::ranges::count(request.effects, Effect::Sort::orphans, &Effect::sort) > 0;
    };
    if (std::ranges::none_of(run_.requests, orphans)) return;
    std::erase_if(differences, [](const Difference& one) {
      return !one.object().belongs_to_user &&
             (one.expected == nullptr || !one.expected->belongs_to_user);
    });
  }

  /// An object that is made again may adopt the orphans of its namesake. A fault decides which
  /// of those there were.
  void drop_adopted_orphans(Differences& differences) const {
    for (const SeenRequest& request : run_.requests) {
      for (const Effect& effect : request.effects) {
        if (effect.sort != Effect::Sort::orphans) continue;
        const std::string owner = effect.kind + " " + core::FullName{effect.ns, effect.name}.text();
        std::erase_if(differences, [&](const Difference& one) {
          return !one.path.empty() && std::ranges::count(one.object().ancestors, owner) > 0;
        });
      }
    }
  }

  /// What outlives an object by design is never made if the program misses that object's life.
  void drop_missing_leftovers(Differences& differences) {
    const auto is_missing_and_loose = [](const Difference& one) {
      return one.is_missing() && !one.expected->belongs_to_user &&
             !one.expected->has_generated_name;
    };
    if (std::ranges::none_of(differences, is_missing_and_loose) ||
        !references_.plans().fresh_start_applies())
      return;
    const Observation* fresh = references_.fresh_start(until_);
    if (fresh == nullptr) return;
    std::erase_if(differences, [&](const Difference& one) {
      return is_missing_and_loose(one) && !fresh->keys.contains(one.expected->key());
    });
  }

  std::optional<Alarm> wanted_not_removed() {
    if (!run_.had_faults || std::ranges::none_of(run_.deletions, &Deletion::was_wanted)) return {};
    const Observation* twin = references_.twin(until_);
    if (twin == nullptr) return {};
    judgement_.applied.insert(check::wanted_not_removed);
    std::vector<Deletion> unusual = run_.deletions;
    std::erase_if(unusual, [&](const Deletion& one) {
      return !one.was_wanted || !twin->keys.contains(one.key);
    });
    const auto drop_those_of = [&](const Observation& other) {
      std::erase_if(unusual, [&](const Deletion& one) {
        return std::ranges::count(other.deletions, one.key, &Deletion::key) > 0 ||
               std::ranges::any_of(other.periodic, [&](const Signature& periodic) {
                 return periodic.starts_with(presence_signature(one.kind, ""));
               });
      });
      return !unusual.empty();
    };
    if (!drop_those_of(*twin) || !references_.for_each_twin(drop_those_of) || unusual.empty())
      return {};
    const Deletion& first = unusual.front();
    return Alarm{
        {.what = fmt::format("the program deleted {} that was wanted", with_article(first.kind)),
         .keys = {key_in_feed(first.key)},
         .expected = "it kept, as without the faults",
         .actual =
             "it deleted" + (first.owner.empty() ? "" : ", while " + first.owner + " owned it"),
         .invariant = std::string(check::wanted_not_removed),
         .at = first.at,
         .event = first.event},
        {first.key}};
  }

  std::optional<Alarm> deletion_completes() {
    const auto deletes = [](const Effect& effect) { return effect.sort >= Effect::Sort::deletes; };
    for (const SeenRequest& request : run_.requests) {
      if (std::ranges::any_of(request.effects, deletes))
        judgement_.applied.insert(check::deletion_completes);
    }
    if (std::ranges::none_of(run_.state(), &ObjectState::is_deleted)) return {};
    std::set<std::string> own = run_.finalizers;
    if (const Observation* twin = run_.had_faults ? references_.twin(std::nullopt) : nullptr)
      own.insert(twin->finalizers.begin(), twin->finalizers.end());
    for (const ObjectState& object : run_.state()) {
      if (!object.is_deleted) continue;
      for (const std::string& finalizer : finalizers_of(object)) {
        if (!own.contains(finalizer) || may_stay_deleted(object, run_.state(), own)) continue;
        return Alarm{
            {.what = fmt::format("a deleted {} stays on the program's finalizer", object.kind),
             .keys = {key_in_feed(object.key())},
             .expected = finalizer + " removed",
             .actual = "it still there",
             .invariant = std::string(check::deletion_completes)},
            {presence_signature(object.kind, object.owner_kind)}};
      }
    }
    return {};
  }

  std::optional<Alarm> cannot_start_again(const std::string& failure) {
    if (!references_.idle().restart_failure.empty()) {
      judgement_.remarks.emplace(
          "the program fails when it is restarted, even with nothing to do, so "
          "restart-changes-nothing was left out");
      return {};
    }
    if (!is_on(check::keeps_running)) return {};
    return Alarm{{.what = "the program cannot start again",
                  .keys = {"process program"},
                  .expected = "it to run on after a restart at rest",
                  .actual = "that " + failure,
                  .invariant = std::string(check::keeps_running)}};
  }

  std::optional<Alarm> restart_changes_nothing() {
    const Observation& restarted = run_.was_restarted ? run_ : references_.with_restart();
    if (!restarted.restart_failure.empty()) return cannot_start_again(restarted.restart_failure);
    if (!restarted.was_restarted) return {};
    judgement_.applied.insert(check::restart);
    Differences changes = changes_on_restart(restarted);
    drop_orphans(changes);
    references_.drop_what_restarts_change(changes);
    if (changes.empty()) return {};
    return alarm_about(changes, check::restart, "after a restart of the program");
  }

  std::optional<Alarm> twin() {
    const Observation* twin = run_.had_faults ? references_.twin(until_) : nullptr;
    if (twin == nullptr) return {};
    Differences differences = compare(run_.state(), twin->state(), twin->periodic);
    if (stops_at_unready_pod(differences, run_.state())) return {};
    judgement_.applied.insert(check::twin);
    drop_orphans(differences);
    drop_adopted_orphans(differences);
    drop_missing_leftovers(differences);
    references_.drop_what_twins_vary(differences);
    if (differences.empty()) return {};
    return alarm_about(differences, check::twin, "without the faults");
  }

  /// Null unless the run should end as that one does.
  const Observation* comparable_fresh_start() {
    const auto is_users_and_deleted = [](const ObjectState& object) {
      return object.maker == Maker::user && object.is_deleted;
    };
    if (!references_.plans().fresh_start_applies() || is_held_back(run_.state()) ||
        has_pod_that_cannot_start(run_.state()) ||
        std::ranges::any_of(run_.state(), is_users_and_deleted))
      return nullptr;
    const Observation* fresh = references_.fresh_start(until_);
    if (fresh == nullptr || !std::ranges::all_of(fresh->requests, &SeenRequest::succeeded))
      return nullptr;
    // A program that cannot do what an edit asks rightly leaves what it had made.
    const auto is_refused = [](const auto& work) {
      return !work.second.refusal.empty() && !work.second.is_harmless;
    };
    const bool fails = fresh->makes_invalid_object || has_pod_that_cannot_start(fresh->state()) ||
                       reports_failure(fresh->state()) ||
                       std::ranges::any_of(fresh->late_work, is_refused) ||
                       (fresh->logs_errors && !references_.idle().logs_errors);
    return fails ? nullptr : fresh;
  }

  std::optional<Alarm> fresh_start() {
    // One request is a fresh start already.
    const Observation* fresh = run_.requests.size() > 1 ? comparable_fresh_start() : nullptr;
    if (fresh == nullptr) return {};
    judgement_.applied.insert(check::fresh_start);
    Differences differences = compare(run_.state(), fresh->state(), fresh->periodic);
    std::erase_if(differences,
                  [&](const Difference& one) { return is_history(one, fresh->state()); });
    // What is scheduled for a deleted object has stopped, and so shows in neither run.
    drop_differences(differences, run_.periodic);
    references_.drop_what_deletions_keep(differences);
    for (const std::string& kind : references_.kinds_kept())
      judgement_.remarks.insert(
          fmt::format("even a plain deletion leaves {} behind, so that is taken to be meant",
                      with_article(kind)));
    references_.drop_what_fresh_starts_vary(differences);
    if (differences.empty()) return {};
    const Difference& first = differences.front();
    const bool outlives = first.is_extra() && first.actual->ancestors.empty() &&
                          references_.plans().after_plain_deletions() &&
                          is_on(check::deletion_completes);
    return outlives ? alarm_about(differences, check::deletion_completes, "after a plain deletion")
                    : alarm_about(differences, check::fresh_start, "after a fresh start");
  }

  std::optional<Alarm> goes_quiet() {
    judgement_.applied.insert(check::goes_quiet);
    std::map<std::string, LateWork> unusual = run_.late_work;
    // A retry with a long backoff may come only once in a `settle`.
    std::erase_if(unusual, [&](const auto& entry) {
      return entry.second.times <
             (entry.second.refusal.empty() || until_ || !options_.can_wait ? 2U : 1U);
    });
    if (unusual.empty()) return {};
    // What leaves no lull for many minutes is no heartbeat, unless an idle program does it too.
    const Observation* twin = run_.had_faults                      ? references_.twin(until_)
                              : run_.was_busy && options_.can_wait ? &references_.idle()
                                                                   : &run_;
    if (twin == nullptr || !twin->inconclusive.empty()) return {};
    // Work without end is a mistake even with no fault, unless the final manifests ask for it.
    const Observation* fresh = run_.requests.size() > 1 ? comparable_fresh_start() : nullptr;
    const auto drop_those_of = [&](const Observation& other) {
      std::erase_if(unusual, [&](const auto& entry) {
        const Observation& normal = fresh != nullptr && !entry.second.is_harmless ? *fresh : other;
        return normal.late_work.contains(entry.first);
      });
      return !unusual.empty();
    };
    if (!drop_those_of(*twin) || (run_.had_faults && !references_.for_each_twin(drop_those_of)) ||
        unusual.empty())
      return {};
    const auto& [description, work] = *unusual.begin();
    return Alarm{
        {.what = fmt::format("the program {} again and again", description),
         .keys = {work.key.empty() ? description : key_in_feed(work.key)},
         .expected = "it to stop",
         .actual = work.refusal.empty() ? "it still at it" : "it still refused: " + work.refusal,
         .invariant = std::string(check::goes_quiet)},
        {description}};
  }

  const Observation& run_;
  References& references_;
  const JudgeOptions& options_;
  Judgement& judgement_;
  std::optional<Instant> until_;
};

}  // namespace

void declare_general_checks(sim::WorldType& world) {
  const std::array<std::pair<std::string_view, const char*>, 7> checks{{
      {check::keeps_running,
       "The program neither panics, nor keeps exiting once faults have ended."},
      {check::wanted_not_removed, "The program deletes nothing that fault-free runs keep."},
      {check::deletion_completes,
       "The program lets go of a deleted object, and of what it made for it."},
      {check::restart, "A restart at rest finds nothing to do."},
      {check::twin, "Faults do not change the state at rest."},
      {check::fresh_start, "The state at rest follows from the final manifests."},
      {check::goes_quiet, "Writes and failing calls stop, but for heartbeats."},
  }};
  const auto no_checker = [](sim::Stage& /*stage*/, sim::Referee& /*referee*/) { return nullptr; };
  for (const auto& [name, doc] : checks) {
    const auto same = std::ranges::find(world.invariants, name, &sim::Invariant::name);
    if (same == world.invariants.end()) {
      world.invariants.push_back(
          {.name = std::string(name), .doc = doc, .make = no_checker, .states_premise = true});
    } else if (name == check::goes_quiet && same->is_built_in) {
      // Ours would take a heartbeat for a violation.
      same->make = no_checker;
    }
  }
}

std::optional<Alarm> first_alarm(const Observation& run, References& references,
                                 const JudgeOptions& options, Judgement& judgement) {
  return Checks(run, references, options, judgement).first_alarm();
}

}  // namespace stalemate::program
