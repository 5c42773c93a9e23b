// The services and checks under /v1/agent.
#include <algorithm>

#include <fmt/format.h>

#include "consul/bodies.hpp"
#include "consul/route.hpp"
#include "consul/shapes.hpp"
#include "consul/words.hpp"
#include "stalemate/runtime/hash.hpp"

namespace stalemate::api::consul {
namespace {

using core::CheckStatus;

core::FullName in_default_namespace(std::string id) {
  return {std::string(core::default_namespace), std::move(id)};
}

/// `if_missing` is the status for a service or a check that the agent does not have.
template <class Message>
Task<Response> write_to_agent(const Call& call, Message message, unsigned if_missing = 500) {
  const Status written = co_await call.ask_agent(std::move(message));
  if (written) co_return plain_ok();
  const Error& error = written.error();
  if (error.code == Code::unimplemented) throw not_modelled(error.message);
  if (error.code != Code::not_found) throw refusal_for(error, error.transient() ? 500 : 400);
  if (if_missing == 404)
    throw Refusal(404, fmt::format("No service registered with ID \"{}\"", call.name));
  if (if_missing != 200) throw refusal_for(error, if_missing);
  co_return plain_ok();
}

Task<Response> register_service(const Call& call) {
  constexpr std::string_view flag = "replace-existing-checks";
  const std::string_view given = call.request.parameter(flag);
  const bool replaces = call.request.has(flag) && (given.empty() || given == "true");
  return write_to_agent(call, core::AddService{read_agent_service(call.request.body), !replaces});
}

Task<Response> deregister_service(const Call& call) {
  if (call.name.empty()) throw Refusal(500, "ServiceID missing");
  return write_to_agent(call, core::RemoveService{in_default_namespace(call.name), call.name}, 200);
}

Task<Response> register_check(const Call& call) {
  return write_to_agent(call, read_agent_check(call.request.body));
}

Task<Response> deregister_check(const Call& call) {
  if (call.name.empty()) throw Refusal(500, "CheckID missing");
  return write_to_agent(call, core::RemoveCheck{in_default_namespace(call.name)}, 200);
}

template <CheckStatus To>
Task<Response> set_check(const Call& call) {
  return write_to_agent(call, core::UpdateCheck{in_default_namespace(call.name), To,
                                                std::string(call.request.parameter("note"))});
}

Task<Response> update_check(const Call& call) {
  core::UpdateCheck update = read_check_update(call.request.body);
  update.id = in_default_namespace(call.name);
  return write_to_agent(call, std::move(update));
}

/// Of the service that the path names, or else of the node.
Task<Response> set_maintenance(const Call& call) {
  if (!call.request.has("enable")) throw Refusal(400, "Missing value for enable");
  const std::string_view enable = call.request.parameter("enable");
  const std::optional<bool> enabled = parse_flag(enable);
  if (!enabled) throw Refusal(400, fmt::format("Invalid value for enable: \"{}\"", enable));
  return write_to_agent(call,
                        core::SetMaintenance{in_default_namespace(call.name), *enabled,
                                             std::string(call.request.parameter("reason"))},
                        404);
}

Task<Response> set_service_maintenance(const Call& call) {
  call.required_name("service ID");
  return set_maintenance(call);
}

/// This API knows only the default namespace.
Task<core::NodeRecords> agent_records(const Call& call) {
  core::NodeRecords records = value_of(co_await call.ask_agent(core::DescribeAgent{}));
  const auto is_elsewhere = [](const auto& entry) { return entry.ns != core::default_namespace; };
  std::erase_if(records.instances, is_elsewhere);
  std::erase_if(records.checks, is_elsewhere);
  co_return records;
}

Task<Response> list_services(const Call& call) {
  const core::NodeRecords records = co_await agent_records(call);
  Json services = Json::object();
  for (const core::Instance& each : records.instances) services[each.id] = agent_service_json(each);
  co_return call.answer(services);
}

Task<Response> list_checks(const Call& call) {
  const core::NodeRecords records = co_await agent_records(call);
  Json checks = Json::object();
  for (const core::Check& each : records.checks) checks[each.id] = check_json(each);
  co_return call.answer(checks);
}

/// The agent's instances whose `field` is the path's name.
Task<std::vector<core::ServiceEntry>> entries_by(const Call& call,
                                                 std::string core::Instance::* field) {
  const std::string name = core::fold_case(call.required_name("service ID or name"));
  const core::NodeRecords records = co_await agent_records(call);
  std::vector<core::ServiceEntry> entries;
  for (const core::Instance& instance : records.instances) {
    if (core::fold_case(instance.*field) != name) continue;
    core::ServiceEntry& entry = entries.emplace_back(*records.node, instance);
    for (const core::Check& check : records.checks) {
      if (check.instance.empty() || check.instance == instance.id) entry.checks.push_back(check);
    }
  }
  co_return entries;
}

Task<Response> get_service(const Call& call) {
  const auto entries = co_await entries_by(call, &core::Instance::id);
  if (entries.empty()) throw Refusal(404, "unknown service ID: " + call.name);
  Json service = agent_service_json(entries[0].instance);
  const std::string hash = fmt::format("{:x}", hash_text(to_text(service)));
  service["ContentHash"] = hash;
  Response response = call.answer(service);
  response.headers.emplace_back("X-Consul-Contenthash", hash);
  co_return response;
}

Json local_health_json(const core::ServiceEntry& entry) {
  return {{"AggregatedStatus", stalemate::to_text(entry.status())},
          {"Service", agent_service_json(entry.instance)},
          {"Checks", checks_json(entry.checks)}};
}

/// The status of the answer tells the health, for load balancers that read nothing else.
template <bool ById>
Task<Response> get_local_health(const Call& call) {
  const auto entries =
      co_await entries_by(call, ById ? &core::Instance::id : &core::Instance::service);
  const bool as_text = call.request.parameter("format") == "text" ||
                       call.request.header("accept").starts_with("text/plain");
  if (entries.empty()) {
    if (as_text)
      throw Refusal(404, fmt::format("Service{} {} not found", ById ? "Id" : "Name", call.name));
    const Json nothing{{"AggregatedStatus", "critical"}, {"Service", nullptr}, {"Checks", nullptr}};
    Response response = call.answer(ById ? nothing : Json::array());
    response.status = 404;
    co_return response;
  }
  const CheckStatus worst = std::ranges::max(entries, {}, &core::ServiceEntry::status).status();
  const std::string word(stalemate::to_text(worst));
  const Json rows = list_of(entries, local_health_json);
  Response response = as_text ? consul_refusal(200, word) : call.answer(ById ? rows[0] : rows);
  if (worst != CheckStatus::passing) response.status = worst == CheckStatus::warning ? 429 : 503;
  response.headers.emplace_back("X-Consul-Reason", word);
  co_return response;
}

}  // namespace

void add_agent_routes(std::vector<Route>& routes) {
  routes.insert(
      routes.end(),
      {{"GET", "/v1/agent/services", {}, list_services},
       {"GET", "/v1/agent/service/", {}, get_service},
       {"PUT", "/v1/agent/service/register", {"replace-existing-checks"}, register_service},
       {"PUT", "/v1/agent/service/deregister/", {}, deregister_service},
       {"PUT", "/v1/agent/service/maintenance/", {"enable", "reason"}, set_service_maintenance},
       {"PUT", "/v1/agent/maintenance", {"enable", "reason"}, set_maintenance},
       {"GET", "/v1/agent/checks", {}, list_checks},
       {"PUT", "/v1/agent/check/register", {}, register_check},
       {"PUT", "/v1/agent/check/deregister/", {}, deregister_check},
       {"PUT", "/v1/agent/check/pass/", {"note"}, set_check<CheckStatus::passing>},
       {"PUT", "/v1/agent/check/warn/", {"note"}, set_check<CheckStatus::warning>},
       {"PUT", "/v1/agent/check/fail/", {"note"}, set_check<CheckStatus::critical>},
       {"PUT", "/v1/agent/check/update/", {}, update_check},
       {"GET", "/v1/agent/health/service/id/", {"format"}, get_local_health<true>},
       {"GET", "/v1/agent/health/service/name/", {"format"}, get_local_health<false>}});
}

}  // namespace stalemate::api::consul
