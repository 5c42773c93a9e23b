// The options of a request, from its query and, for a delete, from its body. Each function throws
// Refusal.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "stalemate/api/exchange.hpp"
#include "stalemate/records/object_requests.hpp"

namespace stalemate::api::kubernetes {

/// None unless the whole text is a number in base ten.
std::optional<std::int64_t> integer_from(std::string_view text);

/// A flag that is given is true, unless it is "0" or "false" in any case.
std::optional<bool> flag_in(const Request& request, std::string_view name);

struct ListOptions {
  /// None asks for the latest, and zero for any.
  std::optional<core::Version> version;
  bool exact = false;
  /// Zero is no limit.
  std::size_t limit = 0;
  std::string continue_token;

  Duration timeout = forever;
  bool allows_bookmarks = false;
  /// A watch starts with the objects that exist,
  bool sends_initial_events = false;
  /// and says when it has sent them all.
  bool marks_end_of_initial_events = false;
};
ListOptions list_options_of(const Request& request, bool watches);

enum class FieldValidation : std::uint8_t { ignore, warn, strict };

struct WriteOptions {
  bool dry_run = false;
  FieldValidation validation = FieldValidation::warn;
  std::string manager;
  bool force = false;
};
WriteOptions write_options_of(const Request& request, bool applies);

struct DeleteOptions {
  /// It lacks the key.
  core::DeleteObject request;
  bool chooses_propagation = false;
  /// It has `orphanDependents: false`, to which an object that stays is answered with 202.
  bool refuses_orphans = false;
};
DeleteOptions delete_options_of(const Request& request);

}  // namespace stalemate::api::kubernetes
