// What one run did, as far as it helps in making further plans. A step's index is the number of
// steps for what happened in the last `settle`.
#pragma once

#include <vector>

#include "stalemate/sim/runner/wire.hpp"

namespace stalemate::fuzz {

/// Where in a run something happened.
struct Site {
  std::size_t step = 0;
  Instant time;
  /// The process that it most likely happened in.
  Address process = Address::nobody;
};

/// A sort of message that a fault can be aimed at, as a run showed it during one step.
struct ObservedMessage {
  /// It means nothing for a message of the boot.
  std::size_t step = 0;
  /// The caller, or the watcher.
  Address process = Address::nobody;
  Address server = Address::nobody;
  /// Its place in the process's declared calls. For a stream, it is a message that came.
  std::size_t pattern = 0;
  std::int64_t times = 0;
};

/// A row that a request can be aimed at, for as long as it stayed the same.
struct HeldRow {
  /// An index into the world's tables.
  std::size_t table = 0;
  /// A cell for each column. Those that hold no text are empty.
  std::vector<std::string> names;
  /// It was there as each of these steps began.
  std::size_t first_step = 0;
  std::size_t last_step = 0;
};

struct ObservedStep {
  Instant began;
  /// A request that was refused, or a fault that met nothing.
  bool was_idle = false;
};

struct Observation {
  /// With one more, for the last `settle`.
  std::vector<ObservedStep> steps;
  std::vector<ObservedMessage> boot_messages;
  /// In order of their steps.
  std::vector<ObservedMessage> messages;
  std::vector<HeldRow> rows;
  /// Where records began to change, after a time in which none did.
  std::vector<Site> changes;
};

/// A plan that passed, to make further plans from.
struct Parent {
  sim::Plan plan;
  Observation seen;
};

STALEMATE_WIRE(Site, step, time, process)
STALEMATE_WIRE(ObservedMessage, step, process, server, pattern, times)
STALEMATE_WIRE(HeldRow, table, names, first_step, last_step)
STALEMATE_WIRE(ObservedStep, began, was_idle)
STALEMATE_WIRE(Observation, steps, boot_messages, messages, rows, changes)
STALEMATE_WIRE(Parent, plan, seen)

}  // namespace stalemate::fuzz
