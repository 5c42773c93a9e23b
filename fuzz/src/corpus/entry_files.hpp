#pragma once

#include <filesystem>

#include "stalemate/sim/plan/plan.hpp"

namespace stalemate::fuzz {

/// Whether libFuzzer or write_entry gave the file its name, and so not a person.
bool is_generated(const std::filesystem::path& file, const sim::Plan& plan);

/// Returns the file, whose name depends on the plan alone. One that is there already is left alone.
std::filesystem::path write_entry(const std::filesystem::path& folder, const sim::Plan& plan,
                                  std::string about = {});

}  // namespace stalemate::fuzz
