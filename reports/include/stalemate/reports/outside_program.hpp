#pragma once

#include <string>
#include <vector>

namespace stalemate::reports {

/// The unmodified program that took part in a command's runs.
struct OutsideProgram {
  bool on_real_clock = false;
  std::vector<std::string> replaced;
  /// As the user gave it.
  std::vector<std::string> command;
  /// What ends a command line that replays a run with it: its flags, "--" and the command.
  std::vector<std::string> replay_words;
  /// The invariants that did not judge it, since they need its memory.
  std::vector<std::string> skipped;
  /// The command of `--check`. Empty if there is none.
  std::string check;
};

}  // namespace stalemate::reports
