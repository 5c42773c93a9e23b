#pragma once

#include <string>

namespace stalemate::cli {

/// The end of `program command --help`. An empty command stands for the program's own help.
std::string help_examples(const std::string& program, const std::string& command);

}  // namespace stalemate::cli
