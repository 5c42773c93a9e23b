#pragma once

// A public header: what it gives keeps working in later releases.
//
// Gives a world the whole command line. Define make_world(), and link stalemate::main for the
// command or stalemate::libfuzzer_main for the plain fuzz target; stalemate_add_world() does both.
// A program with a main() of its own calls cli::run_command_line.
#include "stalemate/cli/command_line.hpp"  // IWYU pragma: export
#include "stalemate/world.hpp"             // IWYU pragma: export

namespace stalemate {

/// Yours to define. It is called once, before the arguments are read.
sim::WorldType make_world();

}  // namespace stalemate
