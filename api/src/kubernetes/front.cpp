#include <fmt/core.h>

#include "kubernetes/discovery.hpp"
#include "kubernetes/reads.hpp"
#include "kubernetes/refusal.hpp"
#include "kubernetes/writes.hpp"
#include "stalemate/api/kubernetes.hpp"

namespace stalemate::api::kubernetes {
namespace {

void check_accepts_json(std::string_view accept) {
  const auto has = [&](std::string_view type) {
    return accept.find(type) != std::string_view::npos;
  };
  if (accept.empty() || has("application/json") || has("*/*") || has("application/*")) return;
  throw Refusal(406,
                fmt::format("{} is not modelled by this server; accept application/json", accept));
}

bool asks_to_watch(const Request& request) {
  const std::string_view value = request.parameter("watch");
  return request.method == "GET" && request.has("watch") && value != "false" && value != "0";
}

class KubernetesFront : public Front {
 public:
  KubernetesFront(Process& process, std::vector<Address> api_servers)
      : api_(process, std::move(api_servers)), reads_(api_) {}

  Task<> handle(Exchange* exchange) override {
    const Request& request = exchange->request();
    if (auto description = describe_server(request))
      co_return exchange->respond(std::move(*description));
    Target target;
    try {
      target = target_of(request.segments());
      check_accepts_json(request.header("accept"));
      if (asks_to_watch(request)) co_return co_await reads_.watch(target, *exchange);
      exchange->respond(co_await route(target, request));
    } catch (const Refusal& refusal) {
      exchange->respond(failure_of(refusal, target));
    }
  }

 private:
  Task<Response> route(const Target& target, const Request& request) {
    const std::string& method = request.method;
    const Resource& resource = *target.resource;
    const bool one = !target.name.empty();
    if (method == "GET") return one ? reads_.get(target) : reads_.list(target, request);

    if (resource.decode == nullptr) {
      throw Refusal(405, fmt::format("{} are not modelled by this server, and there are never any",
                                     resource.plural));
    }
    if (request.has("dryRun")) not_modelled("dryRun");
    const bool scoped = !resource.namespaced || !target.ns.empty();
    if (method == "POST" && !one && scoped) return create_object(api_, target, request);
    if (method == "PUT" && one) return replace_object(api_, target, request);
    if (method == "PATCH" && one) return patch_object(api_, target, request);
    if (method == "DELETE" && one && target.subresource.empty())
      return delete_object(api_, target, request);
    if (method == "DELETE" && !one && !target.ns.empty())
      return delete_collection(api_, target, request);
    throw Refusal(405, fmt::format("the server does not allow {} on {}", method, request.path));
  }

  core::ServerList api_;
  Reads reads_;
};

}  // namespace
}  // namespace stalemate::api::kubernetes

namespace stalemate::api {

std::unique_ptr<Front> make_kubernetes_front(Process& process, std::vector<Address> api_servers) {
  return std::make_unique<kubernetes::KubernetesFront>(process, std::move(api_servers));
}

}  // namespace stalemate::api
