#pragma once

#include "catalog/clusters.hpp"
#include "catalog/instance_params.hpp"
#include "stalemate/fakes/machines.hpp"

// What the verbs for an agent's services and those for its checks share.
namespace stalemate::world {

/// `settle` waits for every check to expire and take its service away, so these have a limit.
inline constexpr Duration longest_ttl = 168h;
inline constexpr Duration longest_deregister_after = 168h;

inline Param agent_param() {
  return param::reference("agent", "The agent.", sim::names_in_cluster(agent_sort)).required();
}

inline Param duration_up_to(Duration most, std::string name, const std::string& doc) {
  return param::duration(std::move(name), fmt::format("{} At most {}.", doc, to_text(most)))
      .checked_by([most](const Value& value, const Context& /*context*/) {
        if (value.duration() <= most) return;
        throw sim::InputError("it must be at most " + to_text(most), value.position());
      });
}

inline Param ttl_param(const std::string& doc) {
  return duration_up_to(longest_ttl, "ttl", doc).pool({10s, 2s, 1min});
}

inline Param deregister_after_param() {
  return duration_up_to(longest_deregister_after, "deregister-after",
                        "Remove its service once it has failed for this long.")
      .pool({1s, 90s})
      .drawn(Drawn::rarely);
}

inline Param probe_param() {
  return param::choice("probe", "The protocol of its probe, which is never sent.",
                       {"none", "HTTP", "TCP", "GRPC"})
      .by_default("none")
      .pool({"none", "HTTP"})
      .drawn(Drawn::rarely);
}

inline Param interval_param() {
  return param::duration("interval", "How often that probe is due. It needs one.")
      .by_default(0s)
      .pool({0s, 10s})
      .drawn(Drawn::rarely);
}

inline bool has_ttl_or_protocol(const Value& check) {
  return check["ttl"].given() || (check["probe"].given() && check["probe"].text() != "none");
}

/// From a record with `probe` and `interval`.
inline core::ProbeRequest probe_request_in(const Value& check) {
  const std::string& protocol = check["probe"].text();
  return {protocol == "none" ? "" : protocol, check["interval"].duration()};
}

/// From a record with `ttl`, `deregister-after` and `status`.
inline core::CheckReport report_in(const Value& check) {
  const Value& after = check["deregister-after"];
  return {.ttl = check["ttl"].given() ? check["ttl"].duration() : 0s,
          .deregister_after = after.given() ? after.duration() : 0s,
          .status = from_text<core::CheckStatus>(check["status"].text())};
}

/// Its name is empty if the step names no service.
inline core::FullName service_id(const Value& args) {
  return {args["namespace"].text(), instance_id(args)};
}

/// Gives a check its terms, from a record with the keys of both functions above. Unless it is a TTL
/// check, the step's machine must be told what its probe finds, and `probes` gets that.
inline void define_check(Stage& stage, core::CheckDefinition& check, const Value& terms,
                         const Value& args, SetProbes& probes) {
  check.probe_request = probe_request_in(terms);
  const bool has_protocol = !check.probe_request->protocol.empty();
  core::CheckReport report = report_in(terms);
  stage.part<ClustersPart>().allow_for(report);
  if (has_protocol || !terms["ttl"].given()) {
    check.target =
        fmt::format("{}:{}:{}", args["agent"].text(), service_id(args).text(), check.name);
    // A step that is to be refused for its status leaves the probe as it is.
    if (!has_protocol || report.status != core::CheckStatus::maintenance)
      probes.results.push_back({check.target, report.status});
    if (!has_protocol) report.status = core::CheckStatus::critical;
  }
  check.report = std::move(report);
}

inline Task<Status> set_probes(Stage& stage, Value args, SetProbes probes) {
  if (probes.results.empty()) co_return Done{};
  co_return co_await stage.user().call(cluster_in(stage, args).machines, std::move(probes));
}

/// What the step's agent has stored at this moment.
inline const core::LocalServices& services_of_agent(Stage& stage, const Value& args) {
  return catalog_ledger(stage)
      .clusters.at(args["cluster"].text())
      .agents.at(args["agent"].text())
      .services;
}

/// Null if the agent does not have the step's service.
inline const core::LocalService* service_at_agent(Stage& stage, const Value& args) {
  return core::find_in(services_of_agent(stage, args),
                       {args["namespace"].text(), core::fold_case(instance_id(args))});
}

/// Sends a request about the step's service, unless the step's ID and name contradict each other.
template <class Request>
Task<Status> call_about_service(Stage& stage, Value args, Request request) {
  const core::LocalService* stored = service_at_agent(stage, args);
  const Status same = check_service_matches(args, stored != nullptr ? &stored->service : nullptr);
  if (!same) co_return same;
  co_return co_await call_agent(stage, args, std::move(request));
}

}  // namespace stalemate::world
