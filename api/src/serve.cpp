#include "stalemate/api/serve.hpp"

#include <optional>

#include <sys/resource.h>

#include "serve/client_environment.hpp"
#include "serve/installer.hpp"
#include "serve/not_run_watch.hpp"
#include "serve/supervised_command.hpp"
#include "stalemate/api/consul.hpp"
#include "stalemate/api/gateway.hpp"
#include "stalemate/api/kubernetes.hpp"
#include "stalemate/live/interruption.hpp"

namespace stalemate::api {
namespace {

/// One API's server, and the process that its front runs in.
class Endpoint {
 public:
  Endpoint(live::RealRuntime& runtime, const std::string& name, ServerOptions options,
           const std::function<std::unique_ptr<Front>(Process&)>& make_front) {
    const Refuse refuse = options.refuse;
    options.on_call = [this](std::shared_ptr<HttpCall> call) { gateway_->admit(std::move(call)); };
    server_.emplace(runtime.io(), std::move(options));
    runtime.start(runtime.add_process(name), [&](Process& process) {
      auto gateway = std::make_shared<Gateway>(process, make_front(process), refuse);
      gateway_ = gateway.get();
      return gateway;
    });
  }

  std::string url() const { return server_->url(); }

 private:
  Gateway* gateway_ = nullptr;
  std::optional<HttpServer> server_;
};

/// Each watch holds a descriptor, and the usual soft limit is 1,024.
void allow_many_connections() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

struct ControlPlane::State {
  State(live::RealRuntime& host, const ServeOptions& options)
      : runtime(host),
        api_server(add_kubernetes_cluster(host, options)),
        consul(host, "consul-front", {options.consul_port, consul_refusal, largest_consul_body},
               [backend = add_consul_cluster(host, options.passing_checks)](Process& process) {
                 return make_consul_front(process, backend);
               }),
        kubernetes(
            host, "kubernetes-front",
            {options.kubernetes_port, kubernetes_refusal, largest_kubernetes_body},
            [this](Process& process) { return make_kubernetes_front(process, {api_server}); }) {}

  live::RealRuntime& runtime;
  Address api_server;
  Endpoint consul;
  Endpoint kubernetes;
  std::optional<Installer> installer;
};

ControlPlane::ControlPlane(live::RealRuntime& runtime, const ServeOptions& options)
    : state_(std::make_unique<State>(runtime, options)) {}

ControlPlane::~ControlPlane() = default;

std::string ControlPlane::consul_url() const {
  return state_->consul.url();
}

std::string ControlPlane::kubernetes_url() const {
  return state_->kubernetes.url();
}

InstallOutcome ControlPlane::install(const std::string& manifest) {
  if (!state_->installer) state_->installer.emplace(state_->runtime, state_->api_server);
  return state_->installer->install(manifest);
}

void ControlPlane::on_not_run(const std::function<void(const std::string&)>& listener) {
  state_->runtime.run_as<NotRunWatch>("not-run-watch", state_->api_server, listener);
}

int ControlPlane::run_command(const std::vector<std::string>& command) {
  const ClientEnvironment environment(kubernetes_url(), consul_url());
  SupervisedCommand running(state_->runtime, environment.with_urls(command),
                            environment.variables());
  // Only now, so that the command keeps the limit that it was given.
  allow_many_connections();
  return running.run_to_end();
}

void ControlPlane::run_until_interrupted(const std::function<void()>& on_ready) {
  allow_many_connections();
  const live::Interruption interruption(state_->runtime);
  on_ready();
  state_->runtime.run();
}

}  // namespace stalemate::api
