#pragma once

#include "stalemate/core/catalog/catalog.hpp"
#include "stalemate/core/defects.hpp"
#include "stalemate/core/log/replica.hpp"

namespace stalemate::core {

/// What a server's duties have to work with, for one term as leader.
struct Leader {
  Process& process;
  Replica& replica;
  const Catalog& catalog;
  const Defects& defects;
  Term term;

  const CatalogTables& tables() const { return catalog.tables(); }

  /// Refused once the term is over, even if this server has not yet heard.
  template <class Command>
  Task<Status> write(Command command,
                     std::source_location location = std::source_location::current()) const {
    return replica.append(std::move(command), term, location);
  }
};

}  // namespace stalemate::core
