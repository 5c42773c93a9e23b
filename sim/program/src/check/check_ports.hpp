#pragma once

#include <memory>
#include <vector>

#include "judging/unmodelled_answers.hpp"
#include "stalemate/api/gateway.hpp"
#include "stalemate/sim/stage.hpp"
#include "wiring/api_port.hpp"
#include "wiring/environment.hpp"
#include "wiring/replaced_process.hpp"

namespace stalemate::program {

/// The two APIs, for the command of `--check`. They have ports of their own and lead into the
/// user's process, so nothing that comes through them is taken for the program's.
class CheckPorts {
 public:
  /// How the APIs have answered one run of the command.
  struct Answers {
    UnmodelledAnswers unmodelled;
    bool any_server_error = false;
  };

  /// Throws std::system_error.
  explicit CheckPorts(Launcher& launcher);
  CheckPorts(const CheckPorts&) = delete;
  CheckPorts& operator=(const CheckPorts&) = delete;

  ApiUrls urls() const { return {kubernetes_.url(), consul_.url()}; }
  /// Call it before the world boots.
  void join(sim::Stage& stage, const Backends& backends);

  // As for ApiPort.
  bool has_news() const { return kubernetes_.has_news() || consul_.has_news(); }
  void watch(std::vector<pollfd>& inputs) const;
  bool exchange();

  Answers answers;

 private:
  /// One is null if its API is absent.
  struct Gateways {
    std::unique_ptr<api::Gateway> kubernetes;
    std::unique_ptr<api::Gateway> consul;
  };
  using GatewayField = std::unique_ptr<api::Gateway> Gateways::*;

  std::shared_ptr<void> boot(const Backends& backends, Process& user);
  void on_call(GatewayField field, api::Refuse refuse, std::shared_ptr<api::HttpCall> call);
  void on_ended(const api::HttpCall& call);

  ApiPort kubernetes_;
  ApiPort consul_;
  /// The user's host owns them.
  std::weak_ptr<Gateways> gateways_;
};

}  // namespace stalemate::program
