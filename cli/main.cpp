// Built twice: as the command, and as the plain fuzz target.
#include <iostream>

#include "stalemate/cli/command_line.hpp"
#include "stalemate/world/control_plane.hpp"

int main(int argc, char** argv) {
  return stalemate::cli::STALEMATE_ENTRY(stalemate::world::control_plane(), {argv, argv + argc},
                                         std::cout, std::cerr);
}
