#include <fmt/core.h>

#include "kubernetes/discovery.hpp"
#include "kubernetes/reads.hpp"
#include "kubernetes/refusal.hpp"
#include "kubernetes/writes.hpp"
#include "stalemate/api/kubernetes.hpp"

namespace stalemate::api::kubernetes {
namespace {

/// A type with `as=` asks for another form of the objects, such as a table.
void check_accepts_json(std::string_view accept) {
  for (std::string_view rest = accept; !rest.empty();) {
    const std::string_view type = rest.substr(0, rest.find(','));
    const auto has = [&](std::string_view text) { return type.find(text) != std::string::npos; };
    if ((has("application/json") || has("*/*") || has("application/*")) && !has("as=")) return;
    rest.remove_prefix(std::min(type.size() + 1, rest.size()));
  }
  if (!accept.empty()) not_modelled(std::string(accept), 406, "accept application/json");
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
    if (auto health = describe_server(request)) co_return exchange->respond(std::move(*health));
    Target target;
    const Result<core::KindRegistry> kinds = co_await discover();
    if (!kinds) co_return exchange->respond(failure_of(kinds.error(), target));
    if (auto description = describe_kinds(*kinds, request))
      co_return exchange->respond(std::move(*description));
    try {
      target = target_of(*kinds, request.segments());
      check_accepts_json(request.header("accept"));
      if (asks_to_watch(request)) co_return co_await reads_.watch(target, *exchange);
      exchange->respond(co_await route(target, request));
    } catch (const Refusal& refusal) {
      exchange->respond(failure_of(refusal, target));
    } catch (const manifest::Rejection& rejection) {
      exchange->respond(failure_of(rejection.error(), target));
    }
  }

 private:
  Task<Result<core::KindRegistry>> discover() {
    if (fixed_kinds_) co_return *fixed_kinds_;
    Result<core::KindRegistry> kinds = co_await api_.call(core::DiscoverKinds{});
    if (kinds && !kinds->can_grow()) fixed_kinds_ = *kinds;
    co_return kinds;
  }

  Task<Response> route(const Target& target, const Request& request) {
    const std::string& method = request.method;
    const core::Kind& resource = *target.kind;
    const bool one = !target.name.empty();
    if (method == "GET") return one ? reads_.get(target) : reads_.list(target, request);

    if (is_only_listed(resource)) {
      not_modelled(fmt::format("writing {}", resource.plural), 405, "there are never any");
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
  /// Known once the server has said that it has no others.
  std::optional<core::KindRegistry> fixed_kinds_;
};

}  // namespace
}  // namespace stalemate::api::kubernetes

namespace stalemate::api {

std::unique_ptr<Front> make_kubernetes_front(Process& process, std::vector<Address> api_servers) {
  return std::make_unique<kubernetes::KubernetesFront>(process, std::move(api_servers));
}

}  // namespace stalemate::api
