#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stalemate/sim/runner/runner.hpp"

namespace stalemate::fuzz {

struct SeenCall {
  Address process;
  std::string op;
  std::string kind;
  std::string ns;
  std::string name;
  EventNumber event = 0;
};

/// A moment at which a fault could strike.
struct InjectionPoint {
  enum class Kind : std::uint8_t { write, reply, update, received_write };

  Kind kind;
  /// The call, or for an update the opening of its stream. A received write has its server as
  /// its process.
  SeenCall subject;
  /// How many of the step's calls must be sent, or for a received write received, before the fault
  /// starts.
  std::size_t calls_before = 0;
  /// Since the step began.
  Duration elapsed{};
  /// How many records had changed by then, in the whole run.
  std::uint64_t changes = 0;
};

struct StepTraffic {
  std::vector<SeenCall> calls;
  std::vector<SeenCall> received;
  std::vector<InjectionPoint> points;
};

/// Runs a plan and watches its traffic, which changes nothing. There is an entry for each step that
/// began, and one for the last `settle`.
std::vector<StepTraffic> record_traffic(sim::Runner& runner, const sim::Plan& plan,
                                        sim::RunOptions options);

}  // namespace stalemate::fuzz
