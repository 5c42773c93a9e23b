#pragma once

#include <optional>
#include <vector>

#include "stalemate/records/agent_requests.hpp"

// What each of an agent's writes does to its services. These only decide; the agent stores.
namespace stalemate::core {

struct LocalEdit {
  FullName key;
  /// Empty to remove it.
  std::optional<LocalService> service;
  /// The catalog need not hear of it before the next full sync. That is so for a check's new output
  /// alone, or a check that prints the time would write with every beat.
  bool can_wait = false;
};
/// To be stored in order. There are two or more when a check moves from one service to another.
using LocalEdits = std::vector<LocalEdit>;

Result<LocalEdits> edits_for(AddService request, const LocalServices& present, WallTime now);
Result<LocalEdits> edits_for(const RemoveService& request, const LocalServices& present,
                             WallTime now);
Result<LocalEdits> edits_for(AddCheck request, const LocalServices& present, WallTime now);
Result<LocalEdits> edits_for(const RemoveCheck& request, const LocalServices& present,
                             WallTime now);
Result<LocalEdits> edits_for(const UpdateCheck& request, const LocalServices& present,
                             WallTime now);
Result<LocalEdits> edits_for(const SetMaintenance& request, const LocalServices& present,
                             WallTime now);

/// For a check of the service whose TTL has run out.
LocalEdit expiry_of(const LocalService& service, const std::string& check);

}  // namespace stalemate::core
