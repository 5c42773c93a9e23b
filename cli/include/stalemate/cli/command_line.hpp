#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "stalemate/sim/world_type.hpp"

namespace stalemate::cli {

/// Gives a world the whole command line. `arguments` starts with the program's name. Results go to
/// `out`, and progress and errors to `err`. Returns the exit status.
int run_command_line(const sim::WorldType& world, const std::vector<std::string>& arguments,
                     std::ostream& out, std::ostream& err);

/// The same for a plain fuzz target, which takes libFuzzer's own flags. Unless the arguments are
/// bad, libFuzzer ends the process and this does not return.
int run_libfuzzer_target(const sim::WorldType& world, const std::vector<std::string>& arguments,
                         std::ostream& out, std::ostream& err);

}  // namespace stalemate::cli
