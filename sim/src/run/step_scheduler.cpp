#include "run/step_scheduler.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "run/answers.hpp"

namespace stalemate::sim {

StepScheduler::StepScheduler(Stage& stage, RunResult& result) : stage_(stage), result_(result) {
  stage.simulation().feed().on_call([this](const SentCall& call) {
    if (!waiting_.empty()) on_occurrence(Occurrence::of(call));
  });
  stage.simulation().feed().on_any_change([this](const Change& change) {
    user_wrote_ = user_wrote_ || change.writer.process == user_address;
  });
}

void StepScheduler::add(std::size_t step, const Verb& verb, Value args) {
  ScheduledStep& scheduled = steps_.emplace_back(step, verb, std::move(args));
  since_settle_.push_back(&scheduled);
  scheduled.in_background = scheduled.args["background"].flag();
  if (verb.kind == Verb::Kind::request) scheduled.request_number = requests_added_++;
  if (verb.kind == Verb::Kind::fault) {
    scheduled.fault = verb.make_fault(stage_, scheduled.args);
    scheduled.fault->report_to([this, &scheduled] { on_strike(scheduled); });
  }
  if (!scheduled.args["after"].given()) {
    start(scheduled);
    return;
  }
  Value after = scheduled.args["after"];
  if (!after["cluster"].given() && scheduled.args["cluster"].given()) {
    after.set("cluster", scheduled.args["cluster"]);
  }
  listen_for(scheduled.trigger.emplace(stage_, after).moment());
  waiting_.push_back(&scheduled);
}

bool StepScheduler::last_step_blocks() const {
  const ScheduledStep& scheduled = steps_.back();
  return scheduled.state == State::on && !scheduled.fault && !scheduled.trigger &&
         !scheduled.in_background;
}

/// Few plans wait for more than calls, and the others do not pay for it.
void StepScheduler::listen_for(Moment moment) {
  if (moment == Moment::call_sent || std::exchange(hears_every_moment_, true)) return;
  Feed& feed = stage_.simulation().feed();
  feed.on_answer([this](const AnsweredCall& answered) { on_occurrence(Occurrence::of(answered)); });
  feed.on_event([this](const Event& event) {
    if (const auto occurrence = Occurrence::of(event)) on_occurrence(*occurrence);
  });
}

void StepScheduler::on_occurrence(const Occurrence& occurrence) {
  std::erase_if(waiting_, [&](ScheduledStep* scheduled) {
    if (!scheduled->trigger || !scheduled->trigger->fires_on(occurrence)) return false;
    Simulation& simulation = stage_.simulation();
    simulation.feed().after_event(
        [this, scheduled, &simulation] { simulation.act([&] { start(*scheduled); }); });
    return true;
  });
}

void StepScheduler::on_strike(ScheduledStep& scheduled) {
  Simulation& simulation = stage_.simulation();
  const Transit* transit = simulation.network().being_intercepted();
  note_disturbance(scheduled, transit);
  scheduled.first_strike = std::min(scheduled.first_strike, simulation.now());
  if (settling_under_faults_) list_hindrances();
  if (transit != nullptr) trace_strike(stage_, scheduled.traced(), *transit);
  trace_host_strikes(stage_, scheduled.traced());
  simulation.feed().publish(
      Strike{scheduled.verb.name, transit != nullptr ? &transit->request : nullptr});
}

/// A fault disturbs the process that it names, and each whose call or watch it hits. One that says
/// of no process that it has hit it disturbs them all.
void StepScheduler::note_disturbance(ScheduledStep& scheduled, const Transit* transit) {
  Conditions& conditions = stage_.conditions();
  conditions.disturbed = true;
  const auto disturb = [&](Address process) {
    if (scheduled.struck.insert(process).second) ++conditions.disturbances[process].faults_on;
  };
  if (scheduled.struck.empty()) {
    const auto named = stage_.layout().find_process(scheduled.args["process"].text(),
                                                    scheduled.args["cluster"].text());
    if (named) disturb(*named);
  }
  if (transit != nullptr) return disturb(transit->caller());
  for (const Hindrance& hindrance : scheduled.fault->hindrances()) disturb(hindrance.process);
  if (scheduled.struck.empty()) disturb(Address::nobody);
}

void StepScheduler::start(ScheduledStep& scheduled) {
  Simulation& simulation = stage_.simulation();
  trace_start(stage_, scheduled.traced());
  scheduled.state = State::on;
  if (!scheduled.fault) {
    ++requests_pending_;
    stage_.user().spawn(request(scheduled));
    stage_.user().run_ready();
    return;
  }
  ++faults_on_;
  stage_.conditions().calm_since = Instant::max();
  simulation.network().add(*scheduled.fault);
  scheduled.fault->begin();
  if (scheduled.verb.instant) {
    end(scheduled);
  } else if (scheduled.args["for"].given()) {
    scheduled.ending = simulation.at(simulation.now() + scheduled.args["for"].duration(),
                                     [this, &scheduled] { end(scheduled); });
  }
}

void StepScheduler::end(ScheduledStep& scheduled) {
  trace_end(stage_, scheduled.traced(), Done{});
  scheduled.state = State::over;
  if (scheduled.ending) stage_.simulation().queue().cancel(scheduled.ending);
  stage_.simulation().network().remove(*scheduled.fault);
  scheduled.fault->end();

  Simulation& simulation = stage_.simulation();
  Conditions& conditions = stage_.conditions();
  const Instant calm = std::max(simulation.now(), simulation.network().last_delayed_arrival());
  for (const Address process : scheduled.struck) {
    Disturbance& disturbance = conditions.disturbances[process];
    --disturbance.faults_on;
    disturbance.ended = calm;
  }
  conditions.recovery_time = stage_.settle_bound();
  if (--faults_on_ == 0) conditions.calm_since = calm;
}

Task<> StepScheduler::request(ScheduledStep& scheduled) {
  const Instant began = stage_.simulation().now();
  Status status = Done{};
  if (std::string ignored = drop_ineffective_keys(scheduled.args, scheduled.verb.args);
      !ignored.empty()) {
    if (!scheduled.args["answer"].given()) scheduled.ineffective_key = ignored;
    status = Error{Code::invalid, std::move(ignored)};
  } else {
    status = co_await scheduled.verb.request(stage_, scheduled.args);
  }
  scheduled.state = State::over;
  --requests_pending_;
  trace_end(stage_, scheduled.traced(), status);
  result_.requests.push_back(
      {scheduled.request_number, status ? std::nullopt : std::optional(status.error().code),
       requests_pending_ > 0, scheduled.index, began, stage_.simulation().now()});

  const std::string_view answer = status ? "ok" : answer_word(status.error().code);
  const std::string& expected = scheduled.args["answer"].text();
  const auto reason = [&] { return status ? std::string() : ": " + status.error().message; };
  result_.served = result_.served || status || expected == answer;
  if (!expected.empty() && expected != answer) {
    result_.misses.push_back({scheduled.index, fmt::format("expected the answer {}, but got {}{}",
                                                           expected, answer, reason())});
  } else if (expected.empty() && answer == "refused") {
    result_.warnings.push_back(
        {scheduled.index, fmt::format("{} was refused{}", scheduled.verb.name, reason())});
  }
}

bool StepScheduler::anything_to_end() const {
  return std::ranges::any_of(since_settle_, &ScheduledStep::live);
}

void StepScheduler::end_faults() {
  // First, because a process that comes back makes calls, which must not trigger anything.
  std::erase_if(waiting_, [](ScheduledStep* scheduled) {
    if (scheduled->args["outlast-settle"].flag()) return false;
    scheduled->state = State::dropped;
    return true;
  });
  std::erase_if(since_settle_, [&](ScheduledStep* scheduled) {
    if (!scheduled->live()) return true;
    if (scheduled->args["outlast-settle"].flag()) return false;
    end(*scheduled);
    return true;
  });
  drop_spent_faults();
  settling_under_faults_ = !since_settle_.empty();
  if (settling_under_faults_) stage_.simulation().network().add(*this);
}

bool StepScheduler::drop_spent_faults() {
  const auto dropped = std::erase_if(since_settle_, [&](ScheduledStep* scheduled) {
    if (scheduled->state == State::on && scheduled->fault->is_spent()) end(*scheduled);
    return !scheduled->live();
  });
  Conditions& conditions = stage_.conditions();
  conditions.faults_remain = !since_settle_.empty();
  // Otherwise what a fault has delayed may still be on its way to those that it has influenced.
  if (dropped > 0 || !settling_under_faults_) conditions.influenced.clear();
  list_hindrances();
  return dropped > 0;
}

void StepScheduler::note_stillness() {
  still_ = true;
  Conditions& conditions = stage_.conditions();
  list_hindrances();
  if (conditions.hindrances.empty()) conditions.influenced.clear();
}

void StepScheduler::end_settle() {
  still_ = false;
  if (std::exchange(settling_under_faults_, false)) stage_.simulation().network().remove(*this);
}

void StepScheduler::let_no_fault_outlast() {
  for (ScheduledStep* scheduled : since_settle_) scheduled->args.erase("outlast-settle");
}

void StepScheduler::list_hindrances() {
  Conditions& conditions = stage_.conditions();
  conditions.hindrances.clear();
  for (const ScheduledStep* scheduled : since_settle_) {
    if (!scheduled->fault->took_effect()) continue;
    for (Hindrance& hindrance : scheduled->fault->hindrances()) {
      if (hindrance.only_slows && still_) continue;
      conditions.influenced.insert(hindrance.process);
      conditions.hindrances.push_back(std::move(hindrance));
      // The world has not had its time since, and some processes notice with no message, as gossip
      // does.
      const Instant now = stage_.simulation().now();
      if (still_ && scheduled->first_strike <= now &&
          now - scheduled->first_strike < stage_.settle_bound()) {
        conditions.influenced.insert(Address::nobody);
      }
    }
  }
  // A watch that has gone silent misleads its watcher as a message would.
  const auto streams = stage_.simulation().network().open_streams();
  for (bool spreads = true; std::exchange(spreads, false);) {
    for (const auto& [opener, acceptor] : streams) {
      if (conditions.influenced.contains(acceptor))
        spreads |= conditions.influenced.insert(opener).second;
    }
  }
}

void StepScheduler::intercept(Transit& transit) {
  std::set<Address>& influenced = stage_.conditions().influenced;
  if (transit.drop || transit.hold || transit.failure) return;
  if (influenced.contains(transit.from)) influenced.insert(transit.to);
  // To get no answer is to hear from it too.
  if ((transit.leg == Transit::Leg::opening || transit.leg == Transit::Leg::request) &&
      influenced.contains(transit.to))
    influenced.insert(transit.from);
}

void StepScheduler::finish(bool audit) {
  const auto is_in_doubt = [](const RequestEnd& end) {
    return end.error && !Error{*end.error}.definite();
  };
  // A request may be carried out, and its answer lost.
  if (user_wrote_ && std::ranges::any_of(result_.requests, is_in_doubt)) result_.served = true;

  const bool ran_to_the_end = result_.violations.empty() && result_.inconclusive.empty();
  for (const ScheduledStep& scheduled : steps_) {
    const bool started = scheduled.state == State::on || scheduled.state == State::over;
    if (scheduled.fault && scheduled.fault->took_effect()) {
      result_.faults_in_effect.push_back(scheduled.index);
      continue;
    }
    if (audit && !scheduled.ineffective_key.empty()) {
      result_.untested.push_back(
          {scheduled.index, "it was never sent, since " + scheduled.ineffective_key});
    }
    if (started && !scheduled.fault) continue;
    const std::string text =
        scheduled.verb.name +
        (started ? " never took effect" : " never started: the call in 'after' did not come");
    if (audit) result_.untested.push_back({scheduled.index, text});
    if (!ran_to_the_end) continue;
    const bool expected_answer = scheduled.args["answer"].given();
    (expected_answer ? result_.misses : result_.warnings).push_back({scheduled.index, text});
  }
  std::ranges::sort(result_.warnings, {}, &StepNote::step);
}

}  // namespace stalemate::sim
