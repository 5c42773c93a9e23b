#pragma once

#include <string>

#include "stalemate/records/catalog.hpp"
#include "stalemate/runtime/result.hpp"

// A snapshot is the text "STALEMATE-CATALOG\n", one byte of format version, the records with their
// indexes, and the 64-bit XXH3 of all that, least significant byte first.
namespace stalemate::core {

inline constexpr int snapshot_version = 2;

std::string save_snapshot(const CatalogTables& tables);

/// Whether the bytes start as this format does. Those that do not are of another format, or
/// damaged.
bool starts_as_snapshot(std::string_view bytes);

/// Reads every version so far. Fails with `corrupt`, or with `invalid` for a version that this
/// build does not know.
Result<CatalogTables> load_snapshot(std::string_view bytes);

}  // namespace stalemate::core
