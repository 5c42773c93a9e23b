#pragma once

#include "stalemate/fuzz/corpus.hpp"
#include "stalemate/fuzz/engines.hpp"

namespace stalemate::fuzz {

/// Room for the longest plan that the mutator makes.
inline constexpr std::size_t least_input_room = 32'768;
/// With tens of thousands of features, libFuzzer's entropic schedule costs more than the runs do.
inline constexpr const char* plain_schedule = "-entropic=0";

/// Gives the process to libFuzzer, which exits when it is done. `arguments` are its command line.
/// Inputs are scenario text, so its corpus and its crash files are readable, and `run` takes them.
[[noreturn]] void drive_libfuzzer(const sim::WorldType& world, const Search& search, Worker& worker,
                                  std::vector<std::string> arguments,
                                  const Warn& on_unreadable = {});

}  // namespace stalemate::fuzz
