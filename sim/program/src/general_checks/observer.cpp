#include "general_checks/observer.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>
#include <re2/re2.h>

#include "stalemate/sim/possible_values.hpp"

namespace stalemate::program {
namespace {

/// Work is late if the last request or fault is this long past.
constexpr Duration late_after = 1min;
/// The stretch at the end of a `settle` in which a change counts as periodic if it comes twice.
constexpr Duration last_stretch_of_settle = 150s;
/// The same, for a run that is watched for longer. It spans two of the longest usual backoffs.
constexpr Duration last_stretch_of_watch = 40min;
/// Many programs wait a little before they first look at what they find.
constexpr Duration start_up_delay = 30s;
/// A busy program's heartbeats are all among its last changes.
constexpr std::size_t most_changes_read = 400;

/// Each that is at `since` or later.
template <class Changes>
auto changes_since(const Changes& changes, Instant since) {
  return std::span(std::ranges::lower_bound(changes, since, {}, &Changes::value_type::at),
                   changes.end());
}

Effect::Sort sort_of(const ObjectLog::Entry& entry) {
  if (!entry.before) return Effect::Sort::creates;
  // A second deletion can change the policy of one that is under way.
  if (entry.object().has_finalizer(core::orphan_finalizer) &&
      (entry.deletes() || !entry.before->has_finalizer(core::orphan_finalizer)))
    return Effect::Sort::orphans;
  return entry.deletes() ? Effect::Sort::deletes : Effect::Sort::changes;
}

}  // namespace

void Observer::follow(sim::Stage& stage) {
  stage_ = &stage;
  log_.follow(stage);
  stage.simulation().feed().on_answer(std::bind_front(&Observer::on_answer, this));
}

void Observer::on_answer(const sim::AnsweredCall& answered) {
  const Instant now = stage_->simulation().now();
  const Subject& subject = answered.call.request->subject();
  if (answered.call.caller == sim::user_address && subject.writes) last_request_ = now;
  if (answered.call.caller != stage_->layout().program() || answered.answer || !subject.writes ||
      subject.kind == "Event" || subject.kind == "Lease")
    return;
  const Error& error = answered.answer.error();
  if (error.code == Code::invalid && subject.op == "create") seen_.makes_invalid_object = true;
  const bool is_harmless = error.code == Code::already_exists ||
                           (error.code == Code::not_found && subject.op == "delete");
  refusals_.push_back(
      {now,
       fmt::format("fails to {} a {}", subject.op, subject.kind),
       {.key =
            fmt::format("{} {}", subject.kind,
                        core::FullName{std::string(subject.ns), std::string(subject.name)}.text()),
        .refusal = sim::describe(error),
        .is_harmless = is_harmless}});
}

void Observer::watch_at_rest(std::optional<Instant> until, ProgramPacer& pacer,
                             const OutputLog& output) {
  const sim::Simulation& simulation = stage_->simulation();
  Instant late = std::max(last_request_, stage_->conditions().calm_since) + late_after;
  Instant periodic = simulation.now() - last_stretch_of_settle;
  if (options_.on_real_clock) {
    // `settle` has skipped its minutes, in which the program did not run.
    late = periodic = simulation.now();
    pacer.run_to(simulation.now() + 2 * options_.timeouts.quiet_for);
  }
  seen_.rest_time = simulation.now();
  seen_.rest_event = simulation.events();
  seen_.at_rest = log_.snapshot(world_);
  hash_users_changes();
  if (until) {
    const std::size_t first = log_.entries().size();
    pacer.run_to(*until);
    seen_.watched_until = until;
    seen_.later = log_.snapshot(world_);
    note_changes_after_rest(first);
    late = periodic = simulation.now() - last_stretch_of_watch;
  }
  note_periodic_changes(periodic);
  note_late_work(late);
  static const RE2 error(R"((?i:\berror\b)|^E\d{4} )");
  static const RE2 no_error(R"((?i)error"?[=:] ?("?<?(null|nil|none)|""))");
  seen_.logs_errors = std::ranges::any_of(output.lines(), [&](const sim::OutputLine& line) {
    return line.time >= late && RE2::PartialMatch(line.text, error) &&
           !RE2::PartialMatch(line.text, no_error);
  });
  note_deletions_and_finalizers();
}

void Observer::restart(ProgramPacer& pacer) try {
  const Instant time = stage_->simulation().now();
  seen_.was_restarted = true;
  pacer.restart_program();
  if (!options_.on_real_clock) pacer.run_to(time + start_up_delay);
  pacer.run_to_rest();
  const auto is_programs = [](const auto& change) { return change.writer == Maker::program; };
  if (std::ranges::any_of(changes_since(log_.entries(), time), is_programs) ||
      std::ranges::any_of(changes_since(log_.other_changes(), time), is_programs))
    seen_.after_restart = log_.snapshot(world_);
} catch (const sim::Inconclusive& failure) {
  seen_.restart_failure = failure.what();
}

void Observer::note_periodic_changes(Instant since) {
  const std::size_t count =
      std::min(changes_since(log_.entries(), since).size(), most_changes_read);
  const std::size_t first = log_.entries().size() - count;
  // Several objects may change alike in one burst, and that is no repeat.
  constexpr Duration burst = 90ms;
  std::map<Signature, Instant> first_seen;
  for (std::size_t index = first; const Signatures& signatures : log_.signatures_from(first)) {
    const Instant at = log_.entries()[index++].at;
    for (const Signature& signature : signatures) {
      if (at - first_seen.try_emplace(signature, at).first->second > burst)
        seen_.periodic.insert(signature);
    }
  }
}

void Observer::note_changes_after_rest(std::size_t first) {
  first =
      std::max(first, log_.entries().size() - std::min(log_.entries().size(), most_changes_read));
  for (std::size_t index = first; const Signatures& signatures : log_.signatures_from(first)) {
    for (const Signature& signature : signatures)
      seen_.changed_after_rest[signature] = log_.entries()[index].at;
    ++index;
  }
}

void Observer::note_late_work(Instant since) {
  const auto note = [this](const std::string& description, LateWork work) {
    work.times = seen_.late_work[description].times + 1;
    seen_.late_work[description] = std::move(work);
  };
  for (const ObjectLog::Entry& entry : changes_since(log_.entries(), since)) {
    if (entry.writer != Maker::program) continue;
    const char* const act = !entry.before ? "creates" : entry.deletes() ? "deletes" : "changes";
    note(fmt::format("{} a {}", act, entry.object().key.kind), {.key = entry.object().key.text()});
  }
  for (const ObjectLog::OtherChange& change : changes_since(log_.other_changes(), since)) {
    if (change.writer == Maker::program) note(fmt::format("changes {}", change.table), {});
  }
  for (const Refusal& refusal : changes_since(refusals_, since))
    note(refusal.description, refusal.work);
}

void Observer::note_deletions_and_finalizers() {
  for (const ObjectLog::Entry& entry : log_.entries()) {
    const core::Object& object = entry.object();
    if (!entry.before) seen_.keys.insert(object.key.text());
    // A sample may bring along the finalizer that its operator would add.
    if (!entry.before && entry.writer == Maker::user && !object.finalizers.empty()) {
      const std::string group = log_.custom_group_of(object);
      for (const std::string& finalizer : object.finalizers) {
        if (!group.empty() && finalizer.find(group) != std::string::npos)
          seen_.finalizers.insert(finalizer);
      }
    }
    if (entry.writer != Maker::program) continue;
    if (entry.deletes() && !has_generated_name(object)) {
      const core::OwnerReference* owner = main_owner(object);
      seen_.deletions.push_back(
          {std::string(object.key.kind), object.key.text(),
           owner != nullptr ? fmt::format("{} {}", owner->kind, owner->name) : "", entry.was_wanted,
           entry.at, entry.event});
    }
    // Those that it gives to a new object may be another controller's.
    if (!entry.before || !entry.after) continue;
    std::ranges::set_symmetric_difference(
        std::set(entry.before->finalizers.begin(), entry.before->finalizers.end()),
        std::set(entry.after->finalizers.begin(), entry.after->finalizers.end()),
        std::inserter(seen_.finalizers, seen_.finalizers.end()));
  }
}

// One `ok` may stand for a create, or for an edit of what is about to go. Whether a deleted object
// had a finalizer to wait for makes no difference to the user.
void Observer::hash_users_changes() {
  for (const ObjectLog::Entry& entry : log_.entries()) {
    if (entry.writer != Maker::user || (!entry.after && !entry.deletes())) continue;
    const core::Object& object = entry.object();
    seen_.dialogue = mix(seen_.dialogue, static_cast<std::uint64_t>(sort_of(entry)));
    // With no name to go by, the user takes one of those that are there. That may be one too many,
    // or one that is about to be replaced.
    seen_.dialogue = has_generated_name(object)
                         ? mix(mix(seen_.dialogue, object.key.kind),
                               2 * entry.peers + (log_.is_live(object.uid) ? 1 : 0))
                         : mix(seen_.dialogue, object.key.text());
  }
  for (const ObjectLog::OtherChange& change : log_.other_changes()) {
    if (change.writer == Maker::user)
      seen_.dialogue =
          mix(seen_.dialogue + (change.adds ? 1 : 0) + (change.removes ? 2 : 0), change.table);
  }
  // Faults may rightly change a late answer, such as a verdict by a deadline.
  for (const sim::Table& table : world_.tables) {
    if (table.twin != sim::TwinRole::answer || table.select ||
        !stage_->layout().has_feature(table.needs))
      continue;
    for (const sim::Table::Row& row : table.rows(*stage_)) {
      for (const sim::Value& cell : row)
        seen_.dialogue = mix(seen_.dialogue, sim::plain_text(cell));
    }
  }
}

void Observer::add_effects(SeenRequest& request) const {
  for (const ObjectLog::Entry& entry : changes_since(log_.entries(), request.began)) {
    if (entry.at > request.ended) break;
    const core::Object& object = entry.object();
    // A user makes each namespace when they first need it.
    if (entry.writer != Maker::user || (!entry.before && object.key.kind == core::namespace_kind))
      continue;
    request.effects.push_back({sort_of(entry), std::string(object.key.kind), object.ns(),
                               object.name(), static_cast<std::uint64_t>(object.uid),
                               entry.maker == Maker::user, log_.is_live(object.uid)});
  }
  request.changes_other_records = std::ranges::any_of(
      changes_since(log_.other_changes(), request.began), [&](const auto& change) {
        return change.writer == Maker::user && change.at <= request.ended;
      });
}

void Observer::note_requests(const sim::RunResult& result) {
  constexpr std::size_t most_reactions = 200;
  for (const sim::RequestEnd& end : result.requests) {
    add_effects(seen_.requests.emplace_back(end.step, !end.error, end.began, end.ended));
    seen_.dialogue =
        mix(seen_.dialogue, end.error ? 1 + static_cast<std::uint64_t>(*end.error) : 0);
    seen_.is_in_doubt = seen_.is_in_doubt || (end.error && Error{*end.error}.transient());
  }
  for (const ObjectLog::Entry& entry : log_.entries()) {
    const auto next = std::ranges::upper_bound(seen_.requests, entry.at, {}, &SeenRequest::ended);
    if (entry.writer != Maker::program || next == seen_.requests.begin()) continue;
    SeenRequest& cause = *std::prev(next);
    if (cause.reactions.size() < most_reactions) cause.reactions.push_back(entry.at - cause.ended);
  }
}

Observation Observer::finish(const sim::Plan& plan, const sim::RunResult& result) && {
  note_requests(result);
  seen_.inconclusive = result.inconclusive;
  if (seen_.inconclusive.empty() && seen_.rest_event == 0)
    seen_.inconclusive = "the run ended before its last rest";
  seen_.had_faults = !result.faults_in_effect.empty();
  seen_.faults_heal = std::ranges::all_of(
      result.faults_in_effect, [&](std::size_t step) { return plan.steps[step].verb->heals; });
  return std::move(seen_);
}

}  // namespace stalemate::program
