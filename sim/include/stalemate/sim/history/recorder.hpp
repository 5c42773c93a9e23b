#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "stalemate/sim/history/linearizability.hpp"
#include "stalemate/sim/stage.hpp"

namespace stalemate::sim {

/// Numbers the operations of one history from 0.
enum class OperationId : std::size_t {};

struct HistoryOptions {
  /// The steps that one search may take. A run whose history needs more is inconclusive.
  std::uint64_t budget = 5'000'000;
  /// Optional. A table of published records that have the model's keys. A story then tells what
  /// became of the record whose history is wrong.
  std::string table;
};

/// The half of a History that does not depend on its model: when each operation was called and
/// returned, and when to search.
class HistoryRecorder : public Part {
 public:
  HistoryRecorder(Simulation& simulation, HistoryOptions options)
      : simulation_(simulation), options_(std::move(options)) {}

  /// From now on, the history is checked for this referee.
  std::unique_ptr<Checker> make_checker(Referee& referee);

 protected:
  OperationId note_call(std::string key);
  /// `error` is null for an answer. Throws std::logic_error if the operation has ended already.
  void note_end(OperationId id, const Error* error);

 private:
  class AtRest;

  struct Operation {
    std::string key;
    OperationSpan span;
    Instant called;
    std::optional<Instant> ended;
    std::string error;
  };
  /// The operations of one key, but for those that definitely failed.
  struct Partition {
    std::vector<OperationId> operations;
    std::size_t next_check = 0;
    bool has_changed = false;
    /// The last search ran out of budget.
    bool is_undecided = false;
  };

  /// Starts the numbering of states afresh, with the model's first as 0.
  virtual void forget_states() = 0;
  virtual std::optional<ModelState> step(ModelState state, OperationId id) = 0;
  virtual std::string input_text(OperationId id) const = 0;
  virtual std::string output_text(OperationId id) const = 0;
  /// What the model would answer in that state.
  virtual std::string output_text(OperationId id, ModelState state) const = 0;

  const Operation& operation(OperationId id) const {
    return operations_[static_cast<std::size_t>(id)];
  }
  void check(const std::string& key);
  void report(const Partition& partition, const Linearization& failure);
  std::string describe(OperationId id) const;
  void trace(OperationId id, std::string before);

  Simulation& simulation_;
  HistoryOptions options_;
  Referee* referee_ = nullptr;
  std::vector<Operation> operations_;
  std::map<std::string, Partition> partitions_;
  std::uint64_t clock_ = 0;
};

}  // namespace stalemate::sim
