#pragma once

#include <memory>
#include <string>

#include "http/json.hpp"
#include "stalemate/api/exchange.hpp"
#include "stalemate/api/serve.hpp"

namespace stalemate::api {

/// A client of the Kubernetes API with a front of its own, so that a manifest of `--install` meets
/// all that one from kubectl would.
class Installer {
 public:
  Installer(live::RealRuntime& runtime, Address api_server);

  /// As ControlPlane::install().
  InstallOutcome install(const std::string& manifest);

 private:
  Task<InstallOutcome> apply(Json manifest);
  Task<Response> send(std::string method, std::string path, std::string body);

  live::RealRuntime& runtime_;
  Address api_server_;
  Address address_;
  Front* front_ = nullptr;
};

}  // namespace stalemate::api
