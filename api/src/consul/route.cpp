#include "consul/route.hpp"

#include <cctype>

#include <fmt/format.h>

namespace stalemate::api::consul {

const std::string& Call::required_name(std::string_view noun) const {
  if (name.empty()) throw Refusal(400, fmt::format("Missing {}", noun));
  return name;
}

void Call::check_datacenter(std::string_view datacenter) const {
  if (!datacenter.empty() && datacenter != backend.datacenter) {
    throw Refusal(500, "No path to datacenter");
  }
}

Response Call::answer(const Json& body) const {
  if (!request.has("pretty")) return {.body = to_text(body)};
  return {.body = body.dump(4, ' ', false, Json::error_handler_t::replace) + "\n"};
}

Response Call::with_index(Response response, std::uint64_t index) const {
  // Every read has asked the log for its latest entry, even one that allows a stale answer.
  response.headers = {
      {"X-Consul-Index", std::to_string(index)},
      {"X-Consul-Knownleader", "true"},
      {"X-Consul-Lastcontact", "0"},
      {"X-Consul-Effective-Consistency", request.has("consistent") ? "consistent" : "leader"}};
  return response;
}

Response plain_ok() {
  return {.content_type = ""};
}

Refusal refusal_for(const Error& error, unsigned status) {
  std::string reason = error.message;
  // Consul leaves this one alone in lower case.
  if (!reason.empty() && !reason.starts_with("check node")) {
    reason[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(reason[0])));
  }
  return {error.status != 0 ? error.status : status, reason};
}

}  // namespace stalemate::api::consul
