#pragma once

#include <cstdint>
#include <string>

#include "stalemate/records/objects.hpp"

namespace stalemate::core {

/// As Kind::allocate. It gives a Service the cluster IP and the node ports that it lacks, frees
/// those that it no longer needs, and refuses one that a client chose and cannot have.
Status allocate_for_service(Object& service, const Object* stored, const ObjectsByName& peers);

/// Zero if it has none.
std::uint32_t reserved_by(const Object& service, Reservation::Use use, std::size_t index = 0);

std::string ipv4_text(std::uint32_t address);

}  // namespace stalemate::core
