#pragma once

#include <string>
#include <string_view>

#include "stalemate/records/agent_requests.hpp"
#include "stalemate/records/catalog_requests.hpp"

// Request bodies, as the core's requests. Each throws a Refusal for one that does not decode.
// Whether what it says is allowed is for the core to decide.
namespace stalemate::api::consul {

/// A write to the catalog, and the datacenter that its body names, if any.
template <class Command>
struct Addressed {
  Command command;
  std::string datacenter;
};

Addressed<core::Register> read_registration(std::string_view text);
Addressed<core::Deregister> read_deregistration(std::string_view text);

core::LocalService read_agent_service(std::string_view text);
core::AddCheck read_agent_check(std::string_view text);
/// All but its `id`.
core::UpdateCheck read_check_update(std::string_view text);

}  // namespace stalemate::api::consul
