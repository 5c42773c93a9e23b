#include "checks/twin.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

namespace stalemate::sim {
namespace {

/// Spent only on a run that differs from its first twin.
constexpr std::uint64_t further_seeds = 24;

/// Tables and the change feed spell their keys in their own ways, so this goes by the row's words.
std::vector<std::string> records_behind(const TextRow& row, const std::set<std::string>& keys) {
  constexpr std::size_t most_records = 2;
  std::multimap<std::size_t, std::string, std::greater<>> by_likeness;
  for (const std::string& key : keys) {
    std::size_t letters = 0;
    for (const std::string& cell : row) {
      if (cell.size() > 1 && key.find(cell, key.find(' ')) != std::string::npos)
        letters += cell.size();
    }
    if (letters > 0) by_likeness.emplace(letters, key);
  }
  std::vector<std::string> best;
  for (const auto& [letters, key] : by_likeness) {
    if (best.size() < most_records) best.push_back(key);
  }
  return best;
}

Violation alarm_about(const Table& table, const RowDifference& difference,
                      const std::set<std::string>& record_keys) {
  const auto& [missing, extra] = difference;
  const auto text = [&](const std::optional<TextRow>& row) {
    return row ? row_text(table, *row) : "no such row";
  };
  const char* how = !extra ? "lacks a row" : !missing ? "has an extra row" : "has a changed row";
  Violation alarm{.what = fmt::format("after the faults, the table {} {}", table.name, how),
                  .keys = records_behind(extra ? *extra : *missing, record_keys),
                  .expected = text(missing) + ", as without the faults",
                  .actual = text(extra),
                  .invariant = std::string(twin_alarm)};
  if (alarm.keys.empty()) alarm.keys.push_back("table " + table.name);
  return alarm;
}

}  // namespace

Twin::Observation Twin::observe(const Plan& plan, RunOptions options, bool closely) const {
  Observation seen;
  std::set<MessagePtr> served;  // Never iterated.
  bool served_twice = false;
  options.on_built = [&, theirs = options.on_built](Stage& built) {
    Feed& feed = built.simulation().feed();
    feed.on_answer([&](const AnsweredCall& answered) {
      if (answered.call.caller != user_address) return;
      served_twice = !served.insert(answered.call.request).second || served_twice;
      const std::uint64_t code =
          answered.answer ? 0 : 1 + static_cast<std::uint64_t>(answered.answer.error().code);
      seen.dialogue = mix(mix(seen.dialogue, answered.call.request->subject().op), code);
    });
    feed.on_any_change([&](const Change& change) {
      if (change.writer.process != user_address || !change.type->source_table.empty()) return;
      const std::uint64_t shape =
          (change.before != nullptr ? 2 : 0) + (change.after != nullptr ? 1 : 0);
      seen.dialogue = mix(seen.dialogue + shape, change.type->table);
    });
    if (closely) {
      feed.on_call([&](const SentCall& call) {
        // The script makes a request's first call, between the processes' events.
        Simulation& simulation = built.simulation();
        if (call.from != user_address || simulation.running() != nullptr) return;
        seen.before_requests.push_back(
            {simulation.queue().in_flight() == 0, read_tables(world_, built)});
      });
      feed.on_any_change([&](const Change& change) {
        const RecordType& type = *change.type;
        if (!type.source_table.empty()) return;
        seen.record_keys.insert(fmt::format("{} {}", type.table, type.key_text(change.latest())));
      });
    }
    if (theirs) theirs(built);
  };
  options.on_passed = [&, theirs = options.on_passed](Stage& rested) {
    seen.comparable = !served_twice && !rested.conditions().faults_remain;
    if (seen.comparable) seen.at_rest = read_tables(world_, rested);
    if (theirs) theirs(rested);
  };
  seen.result = run_once(world_, plan, options);
  return seen;
}

Twin::Observation Twin::observe_again(const Plan& plan, bool closely) const {
  return observe(plan,
                 {.defects = options_.defects, .skipped_invariants = names_in(world_.invariants)},
                 closely);
}

RunResult Twin::run_with_faults() {
  faulty_ = observe(plan_, options_, false);
  return faulty_.result;
}

bool Twin::applies() const {
  const RunResult& result = faulty_.result;
  const auto heals = [&](std::size_t step) { return plan_.steps[step].verb->heals; };
  // Such a request may take effect before or after its neighbours, or not at all.
  const auto is_in_doubt = [](const RequestEnd& end) {
    return end.overlapped || (end.error && Error{*end.error}.transient());
  };
  return faulty_.comparable && !result.faults_in_effect.empty() &&
         std::ranges::all_of(result.faults_in_effect, heals) &&
         std::ranges::none_of(result.requests, is_in_doubt);
}

bool Twin::same_answer_tables(const TableStates& one, const TableStates& other) const {
  for (std::size_t index = 0; index < world_.tables.size(); ++index) {
    if (world_.tables[index].twin == TwinRole::answer && one[index] != other[index]) return false;
  }
  return true;
}

bool Twin::answered_alike(const Observation& twin) const {
  return twin.comparable && twin.result.requests == faulty_.result.requests &&
         twin.dialogue == faulty_.dialogue && same_answer_tables(twin.at_rest, faulty_.at_rest);
}

void Twin::look_closely(const Plan& fault_free, RunResult& result) const {
  const Observation faulty = observe_again(plan_, true);
  std::vector<Observation> twins{observe_again(fault_free, true)};
  const auto each_request_found = [&](auto alike) {
    return std::ranges::equal(faulty.before_requests, twins.front().before_requests, alike);
  };
  // A later request may replace a late answer, and leave only its effects.
  if (!each_request_found([this](const Sight& one, const Sight& other) {
        return same_answer_tables(one.tables, other.tables);
      })) {
    result.twin = TwinVerdict::not_applicable;
    return;
  }
  const bool same_path = each_request_found([](const Sight& one, const Sight& other) {
    return one.nothing_in_flight && other.nothing_in_flight && one.tables == other.tables;
  });

  for (std::size_t index = 0; index < world_.tables.size(); ++index) {
    const Table& table = world_.tables[index];
    if (table.twin == TwinRole::history && !same_path) continue;
    if (faulty_.at_rest[index] == twins.front().at_rest[index]) continue;
    for (Plan reseeded = fault_free; twins.size() <= further_seeds;) {
      reseeded.seed = mix(fault_free.seed, twins.size());
      twins.push_back(observe_again(reseeded, false));
    }
    std::vector<const TextRows*> steady;
    for (const Observation& twin : twins) {
      if (answered_alike(twin)) steady.push_back(&twin.at_rest[index]);
    }
    // A few twins cannot show which fields the seed decides.
    if (steady.size() <= further_seeds / 2) {
      result.twin = TwinVerdict::not_applicable;
      return;
    }
    if (const auto difference = compare_rows(faulty_.at_rest[index], steady)) {
      Violation& alarm =
          result.violations.emplace_back(alarm_about(table, *difference, faulty.record_keys));
      alarm.at = Instant(result.simulated);
      alarm.event = result.events;
      result.twin = TwinVerdict::differs;
      return;
    }
  }
}

void Twin::judge(RunResult& result) const {
  result.twin = TwinVerdict::not_applicable;
  if (!result.violations.empty() || !applies()) return;
  Plan fault_free = plan_;
  std::erase_if(fault_free.steps,
                [](const Step& step) { return step.verb->kind == Verb::Kind::fault; });
  const Observation twin = observe_again(fault_free, false);
  if (!answered_alike(twin)) return;

  result.twin = TwinVerdict::agrees;
  if (twin.at_rest != faulty_.at_rest) look_closely(fault_free, result);
}

}  // namespace stalemate::sim
