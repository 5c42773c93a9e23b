#pragma once

#include <memory>

#include "stalemate/live/real_runtime.hpp"

namespace stalemate::live {

/// While it lives, SIGINT and SIGTERM stop the runtime, and not the program.
class Interruption {
 public:
  explicit Interruption(RealRuntime& runtime);
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

  bool came() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace stalemate::live
