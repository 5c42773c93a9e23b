#include "launchers/simulated_launcher.hpp"

#include "clock/timed_calls.hpp"

namespace stalemate::program {

SimulatedLauncher::SimulatedLauncher(std::vector<Endpoint> allowed, std::uint64_t seed)
    : network_(tracer_, std::move(allowed)),
      scheduler_(tracer_, clock_, sim::Random(seed).fork("threads")),
      machine_(tracer_, scheduler_, seed) {
  take_clock_calls(tracer_, scheduler_, clock_);
  take_polling_calls(tracer_, scheduler_, clock_);
  scheduler_.after_exec = [this](const Thread& thread) { machine_.on_exec(thread); };
  scheduler_.after_birth = [this](const Thread& thread) { machine_.on_birth(thread); };
  scheduler_.after_death = [this](const Thread& thread) { futexes_.on_death(thread); };
}

std::set<std::string> SimulatedLauncher::escapes() const {
  std::set<std::string> all = scheduler_.escapes();
  if (network_.has_socket_timeouts()) {
    all.emplace("it set SO_RCVTIMEO or SO_SNDTIMEO on a socket, and such a timeout never expires");
  }
  return all;
}

}  // namespace stalemate::program
