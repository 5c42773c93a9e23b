#pragma once

#include "system/launcher.hpp"

namespace stalemate::program {

/// Starts commands on the machine's own network and clock, untraced, each under a subreaper.
class UnconfinedLauncher final : public RealClockLauncher {
 public:
  Listener listen(std::uint16_t preferred_port) override;
  std::unique_ptr<Job> start(const Command& command) override;
};

}  // namespace stalemate::program
