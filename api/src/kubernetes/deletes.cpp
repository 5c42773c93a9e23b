#include "kubernetes/options.hpp"
#include "kubernetes/reads.hpp"
#include "kubernetes/refusal.hpp"
#include "kubernetes/selector.hpp"
#include "kubernetes/writes.hpp"
#include "stalemate/core/manifests/syntax.hpp"

namespace stalemate::api::kubernetes {
namespace {

DeleteOptions removal_asked_by(const Call& call) {
  DeleteOptions options = delete_options_of(call.request);
  if (!options.chooses_propagation && call.target.kind->orphans_by_default)
    options.request.propagation = core::Propagation::orphan;
  return options;
}

Response success_status(const Target& target, const core::Object& removed) {
  Json details{{"name", target.name},
               {"kind", target.kind->plural},
               {"uid", manifest::uid_text(removed.uid)}};
  manifest::put_if_set(details, "group", target.kind->group);
  return {200, to_text(Json{{"kind", "Status"},
                            {"apiVersion", "v1"},
                            {"metadata", Json::object()},
                            {"status", "Success"},
                            {"details", details}})};
}

}  // namespace

Task<Response> delete_object(Call& call) {
  DeleteOptions options = removal_asked_by(call);
  options.request.key = call.target.key();
  const Result<core::ObjectPtr> last = co_await call.api.call(options.request);
  if (!last) co_return failure_of(last.error(), call.target);
  if ((*last)->deleted || call.target.kind->delete_returns_object)
    co_return Response{(*last)->deleted && options.refuses_orphans ? 202U : 200U,
                       call.presenter.object(**last)};
  co_return success_status(call.target, **last);
}

Task<Response> delete_collection(Call& call) {
  const Selector selector(call.request, call.target);
  const ListOptions options = list_options_of(call.request, false);
  core::DeleteObject removal = removal_asked_by(call).request;
  core::ObjectList list = co_await fetch_list(call, options.version, options.exact);
  std::erase_if(list.items, [&](const core::ObjectPtr& item) { return !selector.matches(*item); });
  if (options.limit > 0 && list.items.size() > options.limit) list.items.resize(options.limit);
  for (const core::ObjectPtr& item : list.items) {
    removal.key = item->key;
    const Status deleted = status_of(co_await call.api.call(removal), Code::not_found);
    if (deleted) continue;
    call.target.name = item->name();
    co_return failure_of(deleted.error(), call.target);
  }
  co_return Response{
      200, call.presenter.list(list.items, {{"resourceVersion", std::to_string(list.version)}})};
}

}  // namespace stalemate::api::kubernetes
