#pragma once

#include <optional>

#include "stalemate/records/catalog_requests.hpp"

// A peering has one stream for each direction. The importing cluster's leader opens it.
namespace stalemate::core {

/// The exporter closes the stream with `expired` if it has deleted this peering.
struct Subscribe {  /// The importing cluster's name.
  std::string peer;
  std::uint64_t generation = 0;

  Subject subject() const { return {"watch", peering_kind, {}, peer}; }
};

/// Every name that is exported, whether or not it has instances. It comes first on each stream.
struct ExportedList {
  std::vector<FullName> names;

  Subject subject() const { return {"list", export_kind}; }
};

/// All the instances of one service, with no stamps. An empty list deletes.
struct ExportedService {
  FullName name;
  std::vector<ServiceEntry> entries;

  Subject subject() const { return {"upsert", instance_kind, name.ns, name.name}; }
};

/// The importer's answer to either: an ACK, or with an error a NACK.
struct Receipt {
  /// Empty for the list.
  FullName name;
  std::optional<Error> error;

  Subject subject() const { return {error ? "nack" : "ack", export_kind, name.ns, name.name}; }
};

}  // namespace stalemate::core
