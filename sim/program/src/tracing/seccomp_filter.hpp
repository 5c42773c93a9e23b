#pragma once

#include <string>
#include <vector>

#include "tracing/spawn.hpp"

namespace stalemate::program {

/// The seccomp program that stops a thread at its traps. A call in another processor's convention
/// would get past it, so such a call ends the process.
class SeccompFilter {
 public:
  /// Each list is compiled once. Throws TracingRefused.
  static const SeccompFilter& for_traps(const std::vector<Trap>& traps);

  explicit SeccompFilter(const std::vector<Trap>& traps);

  /// Puts it on this process. Returns an errno, or zero.
  int load() const;

 private:
  std::string instructions_;
};

}  // namespace stalemate::program
