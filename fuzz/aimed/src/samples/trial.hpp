#pragma once

#include "samples/sample.hpp"
#include "stalemate/sim/runner/runner.hpp"

namespace stalemate::aimed {

/// What the program did when a sample was created, after its companions and with no fault.
struct Trial {
  /// It changed something, or broke down in a way that a search will report.
  bool acts = false;
  bool reads_its_kind = false;
  /// As in Sample.
  std::vector<Child> children;
  std::vector<Child> pods;
  Duration reaction_time{};
  /// For a message: what it asked for, and what it logged.
  std::string account;
};

/// Throws std::runtime_error if the run proves nothing.
Trial try_out(sim::Runner& runner, const Value& setup, const Sample& sample);

}  // namespace stalemate::aimed
