#pragma once

#include "clock/futexes.hpp"
#include "clock/machine.hpp"
#include "network/private_network.hpp"

namespace stalemate::program {

/// Starts commands on a private network, and on the simulated clock. They run only inside
/// Scheduler::run, and the seed decides all that they could do in more than one way.
class SimulatedLauncher final : public Launcher {
 public:
  SimulatedLauncher(std::vector<Endpoint> allowed, std::uint64_t seed);

  Listener listen(std::uint16_t preferred_port) override { return network_.listen(preferred_port); }
  std::unique_ptr<Job> start(const Command& command) override { return tracer_.start(command); }
  std::set<std::string> refused(int least_tries) const override {
    return network_.refused(least_tries);
  }

  SharedClock& clock() { return clock_; }
  Scheduler& scheduler() { return scheduler_; }
  Relay& relay() { return network_.relay(); }
  /// The ways in which commands have left the simulated clock.
  std::set<std::string> escapes() const;

 private:
  Tracer tracer_;
  PrivateNetwork network_;
  SharedClock clock_;
  Scheduler scheduler_;
  Futexes futexes_{tracer_, scheduler_, clock_};
  Machine machine_;
};

}  // namespace stalemate::program
