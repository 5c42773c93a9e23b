#include "general_checks/judge.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace stalemate::program {
namespace {

constexpr Duration time_to_heal = 1h;

/// Runs that come to rest at about the same time are watched until the same time, so that scheduled
/// work can be compared. It is off the whole minutes at which most of that work falls due.
Instant end_of_watch(const Observation& run) {
  using TenMinutes = std::chrono::duration<std::int64_t, std::ratio<600>>;
  return std::chrono::ceil<TenMinutes>(run.rest_time) + time_to_heal + 37s;
}

sim::Violation placed(Alarm alarm, const Observation& run) {
  sim::Violation& violation = alarm.violation;
  if (violation.event == 0) {
    violation.at = run.rest_time;
    violation.event = run.rest_event;
  }
  return std::move(violation);
}

/// Empty unless the run itself changed what the alarm is about.
std::optional<std::string> slowness(const Alarm& alarm, const Observation& longer) {
  Instant healed = Instant::min();
  for (const auto& [signature, time] : longer.changed_after_rest) {
    if (alarm.signatures.contains(signature) && !longer.periodic.contains(signature))
      healed = std::max(healed, time);
  }
  if (healed == Instant::min()) return std::nullopt;
  const Instant since = longer.requests.empty() ? Instant() : longer.requests.back().ended;
  return fmt::format("slow: {}, and that heals {} after the last request", alarm.violation.what,
                     to_text(std::chrono::ceil<std::chrono::minutes>(healed - since)));
}

}  // namespace

Judgement judge(const sim::WorldType& world, const sim::Plan& plan, const Observation& run,
                const Observe& observe, const JudgeOptions& options) {
  Judgement judgement;
  // On the real clock, each run takes many seconds.
  const std::size_t most_runs = options.is_hasty ? 3 : options.can_wait ? SIZE_MAX : 5;
  References references(world, plan, run, observe, options.ample, most_runs);
  std::optional<Alarm> alarm = first_alarm(run, references, options, judgement);
  if (!alarm) return judgement;
  if (!options.can_wait || options.is_hasty) {
    judgement.violation = placed(std::move(*alarm), run);
    return judgement;
  }

  const Observation longer = observe(plan, {.until = end_of_watch(run)});
  std::optional<Alarm> lasting;
  if (longer.inconclusive.empty()) lasting = first_alarm(longer, references, options, judgement);
  // A program that does not repeat may not have made the mistake this time.
  const Signatures unlike = signatures_of(compare(longer.at_rest, run.at_rest, run.periodic));
  const auto is_among = [&](const Signatures& others) {
    return std::ranges::find_first_of(alarm->signatures, others) != alarm->signatures.end();
  };
  if (!longer.inconclusive.empty()) {
    judgement.inconclusive = fmt::format("{}, and when it was given time to heal, {}",
                                         alarm->violation.what, longer.inconclusive);
  } else if (is_among(unlike) || (lasting && lasting->violation.what == alarm->violation.what)) {
    judgement.violation = placed(std::move(*alarm), run);
  } else if (lasting) {
    lasting->violation.event = 0;
    judgement.violation = placed(std::move(*lasting), run);
  } else if (std::optional<std::string> note = slowness(*alarm, longer)) {
    judgement.remarks.insert(std::move(*note));
  }
  return judgement;
}

}  // namespace stalemate::program
