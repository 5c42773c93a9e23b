#pragma once

#include "catalog/clusters.hpp"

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

}  // namespace stalemate::world
