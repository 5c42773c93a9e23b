#pragma once

#include <string>
#include <string_view>

namespace stalemate::sim {

/// The first document, whose scalars get the types that kubectl would give them. Throws InputError.
std::string yaml_to_json(std::string_view yaml);

}  // namespace stalemate::sim
