#pragma once

#include <string>

namespace stalemate::cli {

/// The version, and a hash of this program's file, such as "0.1.0-3fa9c1d2".
const std::string& build_name();

}  // namespace stalemate::cli
