#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "stalemate/live/real_runtime.hpp"
#include "stalemate/sim/kernel/simulation.hpp"

namespace stalemate::test {

/// What the simulator and the real runtime have in common, for tests that must pass on both.
class EitherRuntime {
 public:
  virtual ~EitherRuntime() = default;

  /// It is running, with no components.
  virtual Address add(const std::string& name) = 0;
  virtual void crash(Address address) = 0;
  /// It must be down.
  virtual void restart(Address address) = 0;
  virtual Process& process(Address address) = 0;
  virtual void run_for(Duration duration) = 0;

  /// False if `done` has not come true after far longer than any test needs.
  bool run_until(const std::function<bool()>& done) {
    for (int round = 0; round < 30'000 && !done(); ++round) run_for(1ms);
    return done();
  }
};

class OnSimulator final : public EitherRuntime {
 public:
  Address add(const std::string& name) override {
    sim::Host& host = simulation_.add_host(name);
    host.restart();
    return host.address();
  }
  void crash(Address address) override { simulation_.host(address).crash(); }
  void restart(Address address) override { simulation_.host(address).restart(); }
  Process& process(Address address) override { return *simulation_.host(address).process(); }
  void run_for(Duration duration) override {
    const Instant limit = simulation_.now() + duration;
    while (simulation_.step(limit)) {
    }
  }

 private:
  sim::Simulation simulation_{1};
};

class OnRealClock final : public EitherRuntime {
 public:
  Address add(const std::string& name) override {
    const Address address = runtime_.add_process(name);
    restart(address);
    return address;
  }
  void crash(Address address) override { runtime_.crash(address); }
  void restart(Address address) override {
    runtime_.start(address, [](Process&) { return nullptr; });
  }
  Process& process(Address address) override { return *runtime_.process(address); }
  void run_for(Duration duration) override { runtime_.run(duration); }

 private:
  live::RealRuntime runtime_;
};

}  // namespace stalemate::test
