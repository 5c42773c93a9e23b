#include <algorithm>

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

bool names_lasting_kind(const core::KindRegistry& kinds,
                        const std::vector<std::string_view>& path) {
  if (!path.empty() && path[0] == "api") return true;
  const auto served = kinds.served();
  return path.size() > 3 && std::ranges::any_of(served, [&](const core::Kind* kind) {
           return !kind->is_defined && kind->group == path[1] &&
                  std::ranges::count(path, kind->plural) > 0;
         });
}

class KubernetesFront : public Front {
 public:
  KubernetesFront(Process& process, std::vector<Address> api_servers)
      : api_(process, std::move(api_servers)), reads_(api_) {}

  Task<> handle(Exchange* exchange) override {
    const Request& request = exchange->request();
    if (auto health = describe_server(request)) co_return exchange->respond(std::move(*health));
    Target target;
    const Result<core::KindRegistry> kinds = co_await discover(request);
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
  /// A read of a kind that no definition made needs no fresh registry, and may go to a server that
  /// lags.
  Task<Result<core::KindRegistry>> discover(const Request& request) {
    if (known_kinds_ && request.method == "GET" &&
        names_lasting_kind(*known_kinds_, request.segments()))
      co_return *known_kinds_;
    Result<core::KindRegistry> kinds = co_await api_.call(core::DiscoverKinds{});
    if (kinds) known_kinds_ = *kinds;
    co_return kinds;
  }

  Task<Response> route(const Target& target, const Request& request) {
    const std::string& method = request.method;
    const core::Kind& resource = *target.kind;
    const bool one = !target.name.empty();
    if (method == "GET") return one ? reads_.get(target) : reads_.list(target, request);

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
  std::optional<core::KindRegistry> known_kinds_;
};

}  // namespace
}  // namespace stalemate::api::kubernetes

namespace stalemate::api {

std::unique_ptr<Front> make_kubernetes_front(Process& process, std::vector<Address> api_servers) {
  return std::make_unique<kubernetes::KubernetesFront>(process, std::move(api_servers));
}

}  // namespace stalemate::api
