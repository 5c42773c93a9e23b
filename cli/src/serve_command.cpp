#include <algorithm>
#include <ostream>
#include <set>
#include <system_error>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "stalemate/api/serve.hpp"
#include "stalemate/reports/quoting.hpp"
#include "stalemate/sim/plan/json_values.hpp"
#include "stalemate/sim/plan/manifest_files.hpp"

namespace stalemate::cli {
namespace {

api::ServeOptions serve_options(const ServeFlags& flags, bool has_command) {
  const auto port = [&](std::optional<std::uint64_t> given, std::uint64_t usual) {
    return static_cast<std::uint16_t>(given.value_or(has_command ? 0 : usual));
  };
  api::ServeOptions options{.consul_port = port(flags.consul_port, 8500),
                            .kubernetes_port = port(flags.kubernetes_port, 8080),
                            .kubelet = flags.kubelet,
                            .load_balancers = flags.load_balancers,
                            .passing_checks = flags.passing_checks,
                            .without = flags.without};
  if (options.consul_port != 0 && options.consul_port == options.kubernetes_port) {
    throw sim::InputError("--consul-port and --kubernetes-port must differ");
  }
  const std::vector<std::string> known = api::serve_controllers();
  for (const std::string& name : flags.without) {
    if (std::ranges::count(known, name) > 0) continue;
    throw sim::unknown_name("controller", name, known).in_file("--without");
  }
  return options;
}

/// Returns the warnings, which it has printed.
std::set<std::string> install_manifests(const std::vector<sim::Value>& manifests,
                                        api::ControlPlane& plane, std::ostream& err) {
  std::set<std::string> warnings;
  for (const sim::Value& manifest : manifests) {
    const api::InstallOutcome outcome = plane.install(
        sim::json_of(manifest).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
    if (!outcome.refusal.empty())
      throw sim::InputError(sim::describe_refusal(manifest, outcome.refusal));
    for (const std::string& warning : outcome.warnings)
      err << reports::printable("warning: " + sim::describe_refusal(manifest, warning) + "\n");
    warnings.insert(outcome.warnings.begin(), outcome.warnings.end());
  }
  return warnings;
}

void print_urls(const api::ControlPlane& plane, const Invocation& invocation) {
  invocation.out << fmt::format(
                        fmt::runtime(invocation.json
                                         ? "{{\"consul\": \"{}\", \"kubernetes\": \"{}\"}}\n"
                                         : "consul      {}\nkubernetes  {}\n"),
                        plane.consul_url(), plane.kubernetes_url())
                 << std::flush;
}

/// As a shell does, it returns 127 for a command that is not found, and 126 for one that cannot
/// run.
int run_served_command(api::ControlPlane& plane, const Invocation& invocation) try {
  if (invocation.json) print_urls(plane, invocation);
  invocation.err << std::flush;
  return plane.run_command(invocation.outside_command);
} catch (const std::system_error& failure) {
  invocation.err << reports::printable(fmt::format("{}\n", failure.what()));
  return failure.code() == std::errc::no_such_file_or_directory ? 127 : 126;
}

}  // namespace

int serve_command(const Invocation& invocation, const ServeFlags& flags) {
  const bool has_command = !invocation.outside_command.empty();
  const api::ServeOptions options = serve_options(flags, has_command);
  sim::ManifestReader files;
  const std::vector<sim::Value> manifests = files.read_all(flags.install);
  for (const std::string& note : files.notes())
    invocation.err << reports::printable("note: " + note + "\n");

  live::RealRuntime runtime;
  std::optional<api::ControlPlane> plane;
  try {
    plane.emplace(runtime, options);
  } catch (const std::system_error& failure) {
    throw sim::InputError(
        fmt::format("{}; choose another with --consul-port or --kubernetes-port, or 0 for any",
                    failure.what()));
  }
  std::set<std::string> warned = install_manifests(manifests, *plane, invocation.err);
  plane->on_not_run([&](const std::string& sentence) {
    if (warned.insert(sentence).second)
      invocation.err << reports::printable("warning: " + sentence + "\n") << std::flush;
  });
  if (has_command) return run_served_command(*plane, invocation);
  plane->run_until_interrupted([&] {
    invocation.err << "A test control plane: it binds 127.0.0.1, has no authentication, and keeps "
                      "its state in memory.\n";
    print_urls(*plane, invocation);
  });
  return exit_clean;
}

}  // namespace stalemate::cli
