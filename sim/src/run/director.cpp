#include "run/director.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "run/answers.hpp"

namespace stalemate::sim {

Director::Director(Stage& stage, RunResult& result) : stage_(stage), result_(result) {
  stage.simulation().feed().on_call([this](const SentCall& call) { on_call(call); });
}

void Director::add(std::size_t step, const Verb& verb, Value args) {
  Cue& cue = cues_.emplace_back(step, verb, std::move(args));
  since_settle_.push_back(&cue);
  if (verb.kind == Verb::Kind::request) cue.request_number = requests_added_++;
  if (verb.kind == Verb::Kind::fault) {
    cue.fault = verb.make_fault(stage_, cue.args);
    cue.fault->report_to([this, &verb] {
      Simulation& simulation = stage_.simulation();
      stage_.conditions().disturbed = true;
      simulation.feed().publish(Strike{verb.name, simulation.network().being_intercepted()});
    });
  }
  if (!cue.args["after"].given()) {
    start(cue);
    return;
  }
  Value after = cue.args["after"];
  if (!after["cluster"].given() && cue.args["cluster"].given()) {
    after.set("cluster", cue.args["cluster"]);
  }
  cue.trigger.emplace(stage_, after);
  cue.calls_to_go = after["nth"].integer();
  waiting_.push_back(&cue);
}

bool Director::last_step_blocks() const {
  const Cue& cue = cues_.back();
  return cue.state == State::on && !cue.fault && !cue.trigger && !cue.args["background"].flag();
}

void Director::on_call(const SentCall& call) {
  if (waiting_.empty()) return;
  std::erase_if(waiting_, [&](Cue* cue) {
    const bool counts = cue->trigger && cue->trigger->matches(call.from, call.request.subject());
    if (!counts || --cue->calls_to_go > 0) return false;
    Simulation& simulation = stage_.simulation();
    simulation.feed().after_event(
        [this, cue, &simulation] { simulation.act([&] { start(*cue); }); });
    return true;
  });
}

void Director::trace_start(const Cue& cue) {
  Simulation& simulation = stage_.simulation();
  if (!simulation.tracing()) return;
  simulation.note({.text = fmt::format("step {} starts: {}", cue.step + 1,
                                       to_text(Step{&cue.verb, cue.args}))});
  TraceStep& step = simulation.trace()->steps.emplace_back(cue.step, simulation.events());
  if (!cue.fault) return;
  const std::vector<Hindrance> hindrances = cue.fault->hindrances();
  step.victim = stage_.layout()
                    .find_process(cue.args["process"].text(), cue.args["cluster"].text())
                    .value_or(hindrances.empty() ? Address::nobody : hindrances.front().process);
}

void Director::trace_end(const Cue& cue, const Status& status) {
  Simulation& simulation = stage_.simulation();
  if (!simulation.tracing()) return;
  if (cue.fault && !cue.verb.instant) {
    simulation.note({.text = fmt::format("step {} ends: {}", cue.step + 1,
                                         to_text(Step{&cue.verb, cue.args}))});
  }
  std::vector<TraceStep>& steps = simulation.trace()->steps;
  TraceStep& step = *std::ranges::find(steps.rbegin(), steps.rend(), cue.step, &TraceStep::index);
  step.ended = simulation.events();
  if (!status) step.error = describe(status.error());
}

void Director::start(Cue& cue) {
  Simulation& simulation = stage_.simulation();
  trace_start(cue);
  cue.state = State::on;
  if (!cue.fault) {
    ++requests_pending_;
    stage_.user().spawn(request(cue));
    stage_.user().run_ready();
    return;
  }
  ++faults_on_;
  stage_.conditions().calm_since = Instant::max();
  simulation.network().add(*cue.fault);
  cue.fault->begin();
  if (cue.verb.instant) {
    end(cue);
  } else if (cue.args["for"].given()) {
    cue.ending =
        simulation.at(simulation.now() + cue.args["for"].duration(), [this, &cue] { end(cue); });
  }
}

void Director::end(Cue& cue) {
  trace_end(cue, Done{});
  cue.state = State::over;
  if (cue.ending) stage_.simulation().queue().cancel(cue.ending);
  stage_.simulation().network().remove(*cue.fault);
  cue.fault->end();
  if (--faults_on_ > 0) return;
  Simulation& simulation = stage_.simulation();
  stage_.conditions().calm_since =
      std::max(simulation.now(), simulation.network().last_delayed_arrival());
}

Task<> Director::request(Cue& cue) {
  const Status status = co_await cue.verb.request(stage_, cue.args);
  cue.state = State::over;
  --requests_pending_;
  trace_end(cue, status);
  result_.requests.push_back({cue.request_number,
                              status ? std::nullopt : std::optional(status.error().code),
                              requests_pending_ > 0});

  const std::string_view answer = status ? "ok" : answer_word(status.error().code);
  const std::string& expected = cue.args["answer"].text();
  const auto reason = [&] { return status ? std::string() : ": " + status.error().message; };
  if (!expected.empty() && expected != answer) {
    result_.misses.push_back({cue.step, fmt::format("expected the answer {}, but got {}{}",
                                                    expected, answer, reason())});
  } else if (expected.empty() && answer == "refused") {
    result_.warnings.push_back(
        {cue.step, fmt::format("{} was refused{}", cue.verb.name, reason())});
  }
}

bool Director::anything_to_end() const {
  return std::ranges::any_of(since_settle_, &Cue::live);
}

bool Director::end_faults() {
  std::vector<Hindrance>& hindrances = stage_.conditions().hindrances;
  hindrances.clear();
  // First, because a process that comes back makes calls, which must not trigger anything.
  std::erase_if(waiting_, [](Cue* cue) {
    if (cue->args["outlast-settle"].flag()) return false;
    cue->state = State::dropped;
    return true;
  });
  std::erase_if(since_settle_, [&](Cue* cue) {
    if (!cue->live()) return true;
    if (cue->args["outlast-settle"].flag()) {
      std::ranges::move(cue->fault->hindrances(), std::back_inserter(hindrances));
      return false;
    }

    end(*cue);
    return true;
  });
  return !since_settle_.empty();
}

void Director::finish() {
  const bool ran_to_the_end = result_.violations.empty() && result_.inconclusive.empty();
  for (const Cue& cue : cues_) {
    const bool started = cue.state == State::on || cue.state == State::over;
    if (cue.fault && cue.fault->took_effect()) {
      result_.faults_in_effect.push_back(cue.step);
    } else if (ran_to_the_end && !started) {
      const std::string text = cue.verb.name + " never started: the call in 'after' did not come";
      const bool expected_answer = cue.args["answer"].given();
      (expected_answer ? result_.misses : result_.warnings).push_back({cue.step, text});
    } else if (ran_to_the_end && cue.fault) {
      result_.warnings.push_back({cue.step, cue.verb.name + " never took effect"});
    }
  }
  std::ranges::sort(result_.warnings, {}, &StepNote::step);
}

}  // namespace stalemate::sim
