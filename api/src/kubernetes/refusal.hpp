#pragma once

#include <stdexcept>
#include <string>

#include "kubernetes/resources.hpp"
#include "stalemate/api/exchange.hpp"
#include "stalemate/runtime/result.hpp"

namespace stalemate::api::kubernetes {

/// Thrown from any depth of reading a request. The front answers it with a Status.
struct Refusal : std::runtime_error {
  Refusal(unsigned http_status, const std::string& message)
      : std::runtime_error(message), status(http_status) {}

  /// For the way back through the core. Only the statuses 400 and 422 survive it.
  Error to_error() const;

  unsigned status;
  /// The fault lies with this server, and not with the request. See Response::unmodelled.
  bool is_unmodelled = false;
  /// Such as "ListOptions", if it is the request's options that are invalid, and not its object.
  std::string options_type;
  /// A merge patch for the Status.
  Json additions = Json::object();
};

/// 400: it cannot be read.
[[noreturn]] void malformed(const std::string& message);
/// 422: it can be read, and breaks a rule.
[[noreturn]] void invalid(const std::string& message);
/// A real server would take it, and this one has nothing behind it. Every such refusal must come
/// from here, or from the core as `Code::unimplemented`. `hint` says what a client can do instead.
[[noreturn]] void not_modelled(const std::string& feature, unsigned status = 422,
                               std::string_view hint = {});

/// The core's answer to a request about `target`, as a Status.
Response failure_of(const Error& error, const Target& target);

/// A Status about `target`, with the reason that goes with the HTTP status.
Response failure_of(const Refusal& refusal, const Target& target);

}  // namespace stalemate::api::kubernetes
