#include "faults/traffic.hpp"

#include <fmt/format.h>

#include "stalemate/sim/stage.hpp"

namespace stalemate::aimed {
namespace {

/// Long enough for a retry with a usual backoff, and for work that is scheduled by the minute.
constexpr Duration longest_reaction = 70s;
constexpr std::int64_t most_alike = 6;

}  // namespace

sim::RunOptions TrafficRecorder::listening(sim::RunOptions options) {
  options.on_built = std::bind_front(&TrafficRecorder::attach, this);
  options.on_step = [this](std::size_t step) {
    if (step == plan_.steps.size() || !is_request(plan_.steps[step])) return;
    traffic_.push_back({step});
    counts_.clear();
    request_time_ = stage_->simulation().now();
  };
  options.on_passed = [this](sim::Stage& /*stage*/) { is_over_ = true; };
  return options;
}

void TrafficRecorder::attach(sim::Stage& stage) {
  stage_ = &stage;
  for (const std::string& name : names_) processes_.insert(stage.address(name));
  if (names_.empty()) processes_.insert(stage.layout().program());
  sim::Simulation& simulation = stage.simulation();
  simulation.network().add(*this);
  simulation.feed().on_call(std::bind_front(&TrafficRecorder::on_call, this));
  simulation.feed().on_answer([this](const sim::AnsweredCall& answered) {
    const auto sent = unanswered_.extract(answered.call.request);
    if (!sent) return;
    const auto [reaction, call] = sent.mapped();
    traffic_[reaction].calls[call].order =
        answered.answer ? 1 : 2 + static_cast<std::uint64_t>(answered.answer.error().code);
  });
}

bool TrafficRecorder::follows(Address process, const Subject& subject) const {
  return processes_.contains(process) && !is_over_ && !traffic_.empty() &&
         stage_->simulation().now() < request_time_ + longest_reaction && subject.kind != "Event" &&
         subject.kind != "Lease" && !subject.kind.empty();
}

void TrafficRecorder::on_call(const sim::SentCall& call) {
  const Subject& subject = call.request.subject();
  if (!follows(call.from, subject)) return;
  const std::int64_t nth = ++counts_[fmt::format("{} {}", subject.op, subject.kind)];
  if (nth > most_alike) return;
  std::vector<Call>& calls = traffic_.back().calls;
  unanswered_[call.owner] = {traffic_.size() - 1, calls.size()};
  calls.push_back({std::string(subject.op), std::string(subject.kind), std::string(subject.ns),
                   std::string(subject.name), subject.writes,
                   stage_->simulation().now() - request_time_, nth});
}

void TrafficRecorder::intercept(sim::Transit& transit) {
  if (transit.leg != sim::Transit::Leg::to_opener || !transit.body) return;
  const Subject& watch = transit.request.subject();
  if (follows(transit.to, watch) && !transit.body->subject().name.empty())
    traffic_.back().kinds_heard.emplace(watch.kind);
}

Traffic TrafficRecorder::finish() const {
  Traffic traffic = traffic_;
  for (Reaction& reaction : traffic) {
    std::uint64_t before = 0;
    for (Call& call : reaction.calls) {
      const std::uint64_t own = mix(mix(call.order, call.op), call.kind);
      call.order = mix(std::exchange(before, own), own);
    }
  }
  return traffic;
}

}  // namespace stalemate::aimed
