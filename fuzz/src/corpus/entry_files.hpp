#pragma once

#include <filesystem>

#include "stalemate/sim/plan/plan.hpp"

namespace stalemate::fuzz {

/// Whether the name is one that libFuzzer or write_entry gives, and so not a person's.
bool is_named_by_hash(const std::filesystem::path& file);

/// Returns the file, whose name depends on the plan alone. One that is there already is left alone.
std::filesystem::path write_entry(const std::filesystem::path& folder, const sim::Plan& plan,
                                  std::string about = {});

}  // namespace stalemate::fuzz
