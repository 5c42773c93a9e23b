#pragma once

#include <stdexcept>
#include <string>

namespace stalemate::api::consul {

/// Ends a request with this status and text. The front catches it.
class Refusal : public std::runtime_error {
 public:
  Refusal(unsigned status, const std::string& reason) : runtime_error(reason), status_(status) {}

  unsigned status() const { return status_; }

 private:
  unsigned status_;
};

/// For what Consul has and this server lacks.
inline Refusal not_modelled(const std::string& what, unsigned status = 400) {
  return {status, "Not modelled by stalemate: " + what};
}

}  // namespace stalemate::api::consul
