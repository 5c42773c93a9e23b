#pragma once

#include "stalemate/sim/checker.hpp"

namespace stalemate::program {

/// The times at which a program has exited, and when it is started again.
class Exits {
 public:
  void record(Instant now, const sim::Conditions& conditions);

  Instant restart_time() const { return last_ + delay_; }
  int count_since_calm() const { return since_calm_; }
  /// No fault that has ended can explain so many.
  bool keep_coming() const;

 private:
  Instant last_ = Instant::min();
  Duration delay_{};
  int since_calm_ = 0;
};

}  // namespace stalemate::program
