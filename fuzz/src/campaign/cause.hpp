#pragma once

#include <string>

#include "stalemate/fuzz/symptom.hpp"

namespace stalemate::fuzz {

/// Such as "history-minimal-3fa9c1d2".
std::string finding_id(const Symptom& symptom);

}  // namespace stalemate::fuzz
