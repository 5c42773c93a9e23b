#include "stalemate/records/agents.hpp"

#include <fmt/core.h>

namespace stalemate::core {

std::string Member::describe() const {
  return fmt::format("{}: {}", to_text(state), node().describe());
}

std::string LocalService::describe() const {
  std::string text = "an instance of " + service;
  for (const CheckDefinition& check : checks) text += ", check " + check.name;
  return checks.empty() ? text + ", no checks" : text;
}

std::string ServiceView::key_text() const {
  return service.name.text() + (service.peer.empty() ? "" : " from " + service.peer);
}

std::string ServiceView::describe() const {
  return fmt::format("{} instances at index {}", entries.size(), index);
}

}  // namespace stalemate::core
