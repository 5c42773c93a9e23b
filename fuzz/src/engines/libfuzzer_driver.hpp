#pragma once

#include "stalemate/fuzz/engines.hpp"

namespace stalemate::fuzz {

/// Gives the process to libFuzzer, which exits when it is done. `arguments` are its command line.
/// Inputs are scenario text, so its corpus and its crash files are readable, and `run` takes them.
[[noreturn]] void drive_libfuzzer(const sim::WorldType& world, const Search& search, Worker& worker,
                                  std::vector<std::string> arguments);

}  // namespace stalemate::fuzz
