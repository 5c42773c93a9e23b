#include <iostream>

#include "stalemate/cli/command_line.hpp"
#include "stalemate/world/control_plane.hpp"

int main(int argc, char** argv) {
  return stalemate::cli::run_command_line(stalemate::world::control_plane(), {argv, argv + argc},
                                          std::cout, std::cerr);
}
