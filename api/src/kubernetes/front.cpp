#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "kubernetes/access_reviews.hpp"
#include "kubernetes/discovery.hpp"
#include "kubernetes/field_validation.hpp"
#include "kubernetes/options.hpp"
#include "kubernetes/reads.hpp"
#include "kubernetes/refusal.hpp"
#include "kubernetes/watch.hpp"
#include "kubernetes/writes.hpp"
#include "stalemate/api/kubernetes.hpp"

namespace stalemate::api::kubernetes {
namespace {

bool asks_to_watch(const Request& request, const Target& target) {
  return request.method == "GET" && target.subresource.empty() &&
         (flag_in(request, "watch").value_or(false) || is_watch_path(request.segments()));
}

Task<Response> route(Call& call) {
  const std::string& method = call.request.method;
  const Target& target = call.target;
  const bool one = !target.name.empty();
  const bool scoped = !target.kind->namespaced || !target.ns.empty();
  if (target.subresource == "binding") return bind_pod(call);
  if (method == "PUT" && one) return replace_object(call);
  if (target.subresource != "finalize") {
    if (method == "GET") return one ? get_object(call) : list_objects(call);
    if (method == "PATCH" && one) return patch_object(call);
  }
  if (method == "POST" && !one && scoped) return create_object(call);
  if (method == "DELETE" && one && target.subresource.empty()) return delete_object(call);
  if (method == "DELETE" && !one && scoped && target.kind->name != core::namespace_kind)
    return delete_collection(call);
  throw Refusal(405, fmt::format("the server does not allow {} on {}", method, call.request.path));
}

Task<Response> answer(Call& call) {
  Response response;
  try {
    response = co_await route(call);
  } catch (const Refusal& refusal) {
    response = failure_of(refusal, call.target);
  } catch (const manifest::Rejection& rejection) {
    response = failure_of(rejection.error(), call.target);
  }
  if (call.dropped)
    std::ranges::move(call.dropped->warnings(), std::back_inserter(response.headers));
  if (!call.target.kind->deprecation_warning.empty())
    response.headers.push_back(warning_header(call.target.kind->deprecation_warning));
  co_return response;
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
      : api_(process, std::move(api_servers)) {}

  Task<> handle(Exchange* exchange) override {
    const Request& request = exchange->request();
    if (auto health = describe_server(request)) co_return exchange->respond(std::move(*health));
    Target target;
    const Result<core::KindRegistry> kinds = co_await discover(request);
    if (!kinds) co_return exchange->respond(failure_of(kinds.error(), target));
    if (auto description = describe_kinds(*kinds, request))
      co_return exchange->respond(std::move(*description));
    try {
      if (auto review = review_access(request)) co_return exchange->respond(std::move(*review));
      target = target_of(*kinds, request.segments());
      Call call{api_, request, target, Presenter(request, target, api_.process())};
      if (asks_to_watch(request, target))
        co_return co_await watch_objects(call, *exchange, last_event_);
      exchange->respond(co_await answer(call));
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

  core::ServerList api_;
  LastEventText last_event_;
  std::optional<core::KindRegistry> known_kinds_;
};

}  // namespace
}  // namespace stalemate::api::kubernetes

namespace stalemate::api {

std::unique_ptr<Front> make_kubernetes_front(Process& process, std::vector<Address> api_servers) {
  return std::make_unique<kubernetes::KubernetesFront>(process, std::move(api_servers));
}

}  // namespace stalemate::api
