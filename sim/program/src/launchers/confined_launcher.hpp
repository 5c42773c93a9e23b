#pragma once

#include "network/private_network.hpp"

namespace stalemate::program {

/// Starts commands on a private network, and on the real clock.
class ConfinedLauncher : public RealClockLauncher {
 public:
  explicit ConfinedLauncher(std::vector<Endpoint> allowed)
      : network_(tracer_, std::move(allowed)) {}

  Listener listen(std::uint16_t preferred_port) override { return network_.listen(preferred_port); }
  std::unique_ptr<Job> start(const Command& command) override { return tracer_.start(command); }
  std::set<std::string> refused(int least_tries) const override {
    return network_.refused(least_tries);
  }
  void watch(std::vector<pollfd>& inputs) const override;
  void attend() override;

 private:
  void resume_all();

  Tracer tracer_;
  PrivateNetwork network_;
};

}  // namespace stalemate::program
