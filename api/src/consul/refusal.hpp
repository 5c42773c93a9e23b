#pragma once

#include <stdexcept>
#include <string>

namespace stalemate::api::consul {

/// Ends a request with this status and text. The front catches it.
class Refusal : public std::runtime_error {
 public:
  Refusal(unsigned status, const std::string& reason, bool is_unmodelled = false)
      : runtime_error(reason), status_(status), is_unmodelled_(is_unmodelled) {}

  unsigned status() const { return status_; }
  /// The fault may lie with this server, and not with the request. See Response::unmodelled.
  bool is_unmodelled() const { return is_unmodelled_; }

 private:
  unsigned status_;
  bool is_unmodelled_;
};

/// For what Consul has and this server lacks.
inline Refusal not_modelled(const std::string& what, unsigned status = 400) {
  return {status, "Not modelled by stalemate: " + what, true};
}

/// For a path or a field that the modelled release of Consul refuses too, but a later one may know.
inline Refusal unknown_name(unsigned status, const std::string& reason) {
  return {status, reason, true};
}

}  // namespace stalemate::api::consul
