#include <ostream>
#include <system_error>

#include <fmt/core.h>

#include "commands.hpp"
#include "stalemate/api/serve.hpp"

namespace stalemate::cli {

int serve_command(const Invocation& invocation, const ServeFlags& flags) {
  if (flags.consul_port != 0 && flags.consul_port == flags.kubernetes_port) {
    throw sim::InputError("--consul-port and --kubernetes-port must differ");
  }
  live::RealRuntime runtime;
  std::optional<api::ControlPlane> plane;
  try {
    plane.emplace(runtime, api::ServeOptions{static_cast<std::uint16_t>(flags.consul_port),
                                             static_cast<std::uint16_t>(flags.kubernetes_port),
                                             flags.kubelet, flags.load_balancers});
  } catch (const std::system_error& failure) {
    throw sim::InputError(
        fmt::format("{}; choose another with --consul-port or --kubernetes-port, or 0 for any",
                    failure.what()));
  }
  plane->run_until_interrupted([&] {
    invocation.err << "A test control plane: it binds 127.0.0.1, has no authentication, and keeps "
                      "its state in memory.\n";
    invocation.out << fmt::format(
                          fmt::runtime(invocation.json
                                           ? "{{\"consul\": \"{}\", \"kubernetes\": \"{}\"}}\n"
                                           : "consul      {}\nkubernetes  {}\n"),
                          plane->consul_url(), plane->kubernetes_url())
                   << std::flush;
  });
  return exit_clean;
}

}  // namespace stalemate::cli
