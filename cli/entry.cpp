// Built twice: as stalemate::main, and as stalemate::libfuzzer_main.
#include <exception>
#include <iostream>

#include "stalemate/main.hpp"

int main(int argc, char** argv) try {
  return stalemate::cli::STALEMATE_ENTRY(stalemate::make_world(), {argv, argv + argc}, std::cout,
                                         std::cerr);
} catch (const std::exception& failure) {
  std::cerr << "cannot declare the world: " << failure.what() << '\n';
  return 3;
}
