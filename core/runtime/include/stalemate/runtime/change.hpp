#pragma once

#include <string>
#include <string_view>

#include "stalemate/runtime/ids.hpp"

namespace stalemate {

/// How to talk about one type of record. A record has `static constexpr std::string_view table`,
/// `std::string key_text() const` and `std::string describe() const`. Only a replay calls the two.
/// A description is a few clauses with "; " between them, so that a story can show what changed.
struct RecordType {
  std::string_view table;
  /// Set, by a member of this name, for a cached copy of another table's records. A story then
  /// tells how stale each read of it was.
  std::string_view source_table;
  std::string (*key_text)(const void* record);
  std::string (*describe)(const void* record);
};

template <class Record>
inline constexpr RecordType record_type{
    Record::table,
    [] {
      if constexpr (requires { Record::source_table; }) return Record::source_table;
      return std::string_view();
    }(),
    [](const void* record) { return static_cast<const Record*>(record)->key_text(); },
    [](const void* record) { return static_cast<const Record*>(record)->describe(); }};

/// One entry of the change feed. The records are borrowed for the length of the notification.
template <class Record>
struct ChangeOf {
  const Record* before = nullptr;  ///< Null for a new record.
  const Record* after = nullptr;   ///< Null for a removal.
  Address holder = Address::nobody;
  Origin writer;

  const Record* latest() const { return after != nullptr ? after : before; }
};

struct Change : ChangeOf<void> {
  const RecordType* type = nullptr;
};

/// A state that a campaign must reach. Declare each once, as an `inline constexpr` constant or in a
/// ProbeGroup.
struct Probe {
  std::string_view name;
  std::string_view doc;
};

/// A legal path through some code that real life seldom takes. Declare each once, as an
/// `inline constexpr` constant. Plans refer to it by its name.
struct RarePath {
  std::string_view name;
  std::string_view doc;
};

}  // namespace stalemate
