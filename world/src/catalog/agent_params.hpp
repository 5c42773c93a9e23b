#pragma once

#include "catalog/clusters.hpp"
#include "catalog/instance_params.hpp"

// What the verbs for an agent's services and those for its checks share.
namespace stalemate::world {

/// These two are short enough for `settle` to see a check expire and take its service away.
inline constexpr Duration longest_ttl = 1min;
inline constexpr Duration longest_deregister_after = 2min;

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
                        "With a TTL: remove its service once it has failed for this long.")
      .pool({1s, 90s})
      .drawn(Drawn::rarely);
}

inline Param probe_param() {
  return param::choice("probe", "Ask the agent to send probes of its own, which it refuses.",
                       {"none", "HTTP", "TCP"})
      .by_default("none")
      .pool({"none", "HTTP"})
      .drawn(Drawn::rarely);
}

inline Param interval_param() {
  return param::duration("interval", "How often it is to send them.")
      .by_default(0s)
      .pool({0s, 10s})
      .drawn(Drawn::rarely);
}

/// From a record with `probe` and `interval`.
inline core::ProbeRequest probe_request_in(const Value& check) {
  const std::string& protocol = check["probe"].text();
  return {protocol == "none" ? "" : protocol, check["interval"].duration()};
}

/// From a record with `ttl`, `deregister-after` and `status`.
inline core::CheckReport report_in(const Value& check) {
  const Value& after = check["deregister-after"];
  return {.ttl = check["ttl"].duration(),
          .deregister_after = after.given() ? after.duration() : 0s,
          .status = from_text<core::CheckStatus>(check["status"].text())};
}

/// Its name is empty if the step names no service.
inline core::FullName service_id(const Value& args) {
  return {args["namespace"].text(), instance_id(args)};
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
