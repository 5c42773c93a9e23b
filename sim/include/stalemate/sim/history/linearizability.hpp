#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <vector>

namespace stalemate::sim {

/// When one operation was called and when it returned, on a clock that never shows a time twice.
struct OperationSpan {
  /// It has no answer, so it may take effect at any time after its call, or never.
  static constexpr std::uint64_t open = std::numeric_limits<std::uint64_t>::max();

  std::uint64_t called = 0;
  std::uint64_t returned = open;
};

/// Numbers the states of a model. The first is 0, and equal states have one number.
using ModelState = std::size_t;

/// The state after that operation, or nothing if the model would not have given its answer there.
using Transition = std::function<std::optional<ModelState>(ModelState, std::size_t operation)>;

struct Linearization {
  enum class Verdict : std::uint8_t { found, impossible, out_of_budget };

  Verdict verdict = Verdict::found;
  /// If there is none: the first operation to return that no order can get past, and some of the
  /// states in which it was tried.
  std::size_t unexplained = 0;
  std::vector<ModelState> states;
};

/// Looks for an order in which the model gives every answer, and in which no operation comes before
/// one that had returned when it was called. `operations` are in the order of their calls. It gives
/// up after about `budget` steps.
Linearization linearize(std::span<const OperationSpan> operations, const Transition& transition,
                        std::uint64_t budget);

}  // namespace stalemate::sim
