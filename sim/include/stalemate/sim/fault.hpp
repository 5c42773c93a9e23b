#pragma once

#include <functional>
#include <vector>

#include "stalemate/sim/checker.hpp"
#include "stalemate/sim/kernel/network.hpp"

namespace stalemate::sim {

class Stage;
class Value;

/// One legal mishap, from its step's start to its end. It acts on messages and hosts, never inside
/// its victim. While it is on, it sees every message in `intercept`.
class Fault : public Interceptor {
 public:
  /// Both are called between events.
  virtual void begin() {}
  virtual void end() {}
  void intercept(Transit& /*transit*/) override {}

  /// What it blocks if it outlasts `settle`. It is asked again after each strike.
  virtual std::vector<Hindrance> hindrances() const = 0;
  /// Whether it has struck as often as it may.
  virtual bool is_spent() const { return false; }
  virtual bool took_effect() const { return struck_; }

  void report_to(std::function<void()> on_strike) { on_strike_ = std::move(on_strike); }

 protected:
  /// Call this each time that the fault changes what would have happened.
  void strike() {
    struck_ = true;
    on_strike_();
  }

 private:
  std::function<void()> on_strike_;
  bool struck_ = false;
};

/// A Verb::MakeFault for a fault whose constructor takes the stage and the step's arguments.
template <class SomeFault>
std::unique_ptr<Fault> make_fault(Stage& stage, const Value& args) {
  return std::make_unique<SomeFault>(stage, args);
}

}  // namespace stalemate::sim
