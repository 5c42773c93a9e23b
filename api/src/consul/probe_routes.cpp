// A route that Consul lacks. No probe is ever sent, so a test says here what one would find.
#include <fmt/format.h>

#include "consul/route.hpp"
#include "consul/words.hpp"
#include "stalemate/fakes/machines.hpp"

namespace stalemate::api::consul {
namespace {

Task<Response> set_probe_result(const Call& call) {
  const std::string id = core::fold_case(call.required_name("check ID"));
  const std::string word(call.request.parameter("status"));
  const std::optional<core::CheckStatus> status = parse_status(word);
  if (!status || *status == core::CheckStatus::maintenance)
    throw Refusal(400, fmt::format("Invalid check status: '{}'", word));
  if (call.backend.machines == Address::nobody)
    throw Refusal(403, "in a scenario, the step set-service-check decides what a probe finds");

  const core::LocalServices services = value_of(co_await call.ask_agent(core::ListServices{}));
  world::SetProbes probes;
  for (const auto& [key, service] : services) {
    for (const core::CheckDefinition& check : service.checks) {
      if (check.is_probed() && core::fold_case(check.id) == id)
        probes.results.push_back({check.target, *status});
    }
  }
  if (probes.results.empty())
    throw Refusal(404, fmt::format("No HTTP, TCP or gRPC check has the ID \"{}\"", call.name));
  value_of(co_await call.process.call(call.backend.machines, std::move(probes)));
  co_return plain_ok();
}

}  // namespace

void add_probe_routes(std::vector<Route>& routes) {
  routes.push_back({"PUT", "/v1/stalemate/probe/", {"status"}, set_probe_result});
}

}  // namespace stalemate::api::consul
