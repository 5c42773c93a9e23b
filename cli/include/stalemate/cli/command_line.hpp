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

}  // namespace stalemate::cli
