#include "stalemate/sim/history/recorder.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "stalemate/sim/run.hpp"

namespace stalemate::sim {
namespace {

/// Up to this length, a key's history is checked whenever an operation ends, so that a run stops
/// where it goes wrong. After that it is checked each time it has grown by a quarter, and at rest.
constexpr std::size_t short_history = 100;
constexpr std::size_t most_operations_told = 5;
constexpr const char* operations_table = "operations";

std::string operation_key(OperationId id) {
  return std::to_string(static_cast<std::size_t>(id) + 1);
}

}  // namespace

class HistoryRecorder::AtRest : public Checker {
 public:
  explicit AtRest(HistoryRecorder& recorder) : recorder_(recorder) {}

  void at_rest() override {
    for (const auto& [key, partition] : recorder_.partitions_) recorder_.check(key);
  }
  /// Last of all, so that every other invariant has had its say.
  void after_quiet_window() override {
    at_rest();
    for (const auto& [key, partition] : recorder_.partitions_) {
      if (!partition.is_undecided) continue;
      throw Inconclusive(fmt::format(
          "the search for an order of {} operations{} spent its budget of {} steps",
          partition.operations.size(), key.empty() ? "" : " on " + key, recorder_.options_.budget));
    }
  }

 private:
  HistoryRecorder& recorder_;
};

std::unique_ptr<Checker> HistoryRecorder::make_checker(Referee& referee) {
  referee_ = &referee;
  return std::make_unique<AtRest>(*this);
}

OperationId HistoryRecorder::note_call(std::string key) {
  const OperationId id{operations_.size()};
  partitions_[key].operations.push_back(id);
  operations_.push_back({std::move(key), {.called = ++clock_}, simulation_.now()});
  if (simulation_.tracing()) trace(id, "");
  return id;
}

void HistoryRecorder::note_end(OperationId id, const Error* error) {
  Operation& ended = operations_.at(static_cast<std::size_t>(id));
  if (ended.ended) throw std::logic_error("an operation of a history has returned twice");
  std::string before = simulation_.tracing() ? describe(id) : "";
  ended.ended = simulation_.now();
  if (error != nullptr) {
    ended.error = to_text(error->code);
  } else {
    ended.span.returned = ++clock_;
  }
  if (simulation_.tracing()) trace(id, std::move(before));
  if (error != nullptr && !error->definite()) return;

  Partition& partition = partitions_[ended.key];
  if (error != nullptr) {
    partition.operations.erase(std::ranges::lower_bound(partition.operations, id));
  }
  partition.has_changed = true;
  if (referee_ == nullptr) return;
  if (error == nullptr) referee_->premise_held();
  if (partition.is_undecided || partition.operations.size() < partition.next_check) return;
  // Later, so that nothing which the model throws is blamed on the running process.
  simulation_.feed().after_event([this, key = ended.key] { check(key); });
}

void HistoryRecorder::check(const std::string& key) {
  Partition& partition = partitions_.at(key);
  if (!std::exchange(partition.has_changed, false)) return;
  std::vector<OperationSpan> spans;
  spans.reserve(partition.operations.size());
  for (const OperationId id : partition.operations) spans.push_back(operation(id).span);
  forget_states();
  const Linearization result = linearize(
      spans,
      [&](ModelState state, std::size_t index) { return step(state, partition.operations[index]); },
      options_.budget);
  partition.is_undecided = result.verdict == Linearization::Verdict::out_of_budget;
  partition.next_check = spans.size() < short_history ? 0 : spans.size() + spans.size() / 4;
  if (result.verdict == Linearization::Verdict::impossible) report(partition, result);
}

void HistoryRecorder::report(const Partition& partition, const Linearization& failure) {
  const OperationId culprit = partition.operations[failure.unexplained];
  std::vector<std::string> allowed;
  for (const ModelState state : failure.states) {
    std::string text = output_text(culprit, state);
    if (std::ranges::count(allowed, text) == 0) allowed.push_back(std::move(text));
  }
  Violation violation{
      .what = "no order of the operations explains an answer",
      .keys = {fmt::format("{} {}", operations_table, operation_key(culprit))},
      .expected = fmt::format("{} to return {}", input_text(culprit), fmt::join(allowed, " or ")),
      .actual = output_text(culprit)};
  if (!options_.table.empty()) {
    violation.keys.push_back(fmt::format("{} {}", options_.table, operation(culprit).key));
  }
  std::vector<std::string> before;
  for (auto id = partition.operations.rbegin();
       id != partition.operations.rend() && before.size() < most_operations_told; ++id) {
    if (*id == culprit || operation(*id).span.called > operation(culprit).span.returned) continue;
    before.insert(before.begin(), describe(*id));
  }
  if (!before.empty()) violation.actual += fmt::format(", after: {}", fmt::join(before, " | "));
  referee_->report(std::move(violation));
}

std::string HistoryRecorder::describe(OperationId id) const {
  const Operation& told = operation(id);
  const auto seconds = [](Instant time) { return to_seconds(time.time_since_epoch()); };
  std::string text = fmt::format("{} at {:.3f}s", input_text(id), seconds(told.called));
  if (!told.ended) return text;
  return fmt::format("{}; {} at {:.3f}s", text,
                     told.error.empty() ? "returns " + output_text(id) : "ends in " + told.error,
                     seconds(*told.ended));
}

// Only the trace hears of it. On the feed, a client's reads would count as writes to the world.
void HistoryRecorder::trace(OperationId id, std::string before) {
  simulation_.note({.kind = TraceNote::Kind::change,
                    .table = operations_table,
                    .key = operation_key(id),
                    .before = std::move(before),
                    .text = describe(id)});
}

}  // namespace stalemate::sim
