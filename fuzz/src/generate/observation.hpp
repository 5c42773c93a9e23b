#pragma once

#include <map>

#include "stalemate/sim/kernel/network.hpp"
#include "stalemate/sim/run.hpp"
#include "stalemate/sim/runner/wire.hpp"

namespace stalemate::fuzz {

/// A sort of message that a fault can be aimed at, as a run showed it during one step.
struct ObservedMessage {
  /// Past the last step, for what happened in the last `settle`.
  std::size_t step = 0;
  /// The caller, or the watcher.
  Address process = Address::nobody;
  Address server = Address::nobody;
  /// Its place in the process's declared calls. For a stream, it is a message that came.
  std::size_t pattern = 0;
  std::int64_t times = 0;
};

/// Where a run first showed something.
struct Site {
  std::size_t step = 0;
  /// The next to send a message, which is most often the one that it happened in.
  Address process = Address::nobody;
};

/// What one run did, as far as it helps in making further plans.
struct Observation {
  /// In order of their steps.
  std::vector<ObservedMessage> messages;
  /// Its features, by a hash of their names: the probes that it reached, and its sorts of call.
  std::map<std::uint64_t, Site> probes;
  std::map<std::uint64_t, Site> calls;
};

STALEMATE_WIRE(ObservedMessage, step, process, server, pattern, times)
STALEMATE_WIRE(Site, step, process)
STALEMATE_WIRE(Observation, messages, probes, calls)

/// Watches one run, and changes nothing about it.
class Observer : private sim::Interceptor {
 public:
  /// This must outlive the run.
  sim::RunOptions options();
  Observation finish(const sim::RunResult& result) &&;

 private:
  void intercept(sim::Transit& transit) override;
  void note_probes(const std::vector<const Probe*>& reached, Address sender = Address::nobody);

  sim::Stage* stage_ = nullptr;
  /// Empty while the world boots.
  std::optional<std::size_t> step_;
  std::size_t first_message_of_step_ = 0;
  std::size_t probes_noted_ = 0;
  Observation seen_;
};

}  // namespace stalemate::fuzz
