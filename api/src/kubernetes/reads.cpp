#include "kubernetes/reads.hpp"

#include <boost/algorithm/hex.hpp>
#include <fmt/format.h>

#include "kubernetes/options.hpp"
#include "kubernetes/refusal.hpp"
#include "kubernetes/selector.hpp"
#include "stalemate/core/manifests/syntax.hpp"

namespace stalemate::api::kubernetes {
namespace {

/// Where the next page of a list starts. The server keeps nothing for it.
struct ContinueToken {
  /// Of the first page. Zero gives up that snapshot, and goes on with the latest.
  core::Version version = 0;
  core::FullName after;

  std::string text() const {
    return boost::algorithm::hex(fmt::format("{}/{}/{}", version, after.ns, after.name));
  }
};

ContinueToken read_continue_token(const std::string& text) try {
  const std::string plain = boost::algorithm::unhex(text);
  const std::size_t first = plain.find('/');
  const std::size_t last = plain.rfind('/');
  const std::int64_t version = integer_from(plain.substr(0, first)).value_or(-1);
  if (first == last || version < 0) throw boost::algorithm::hex_decode_error();
  return {static_cast<core::Version>(version),
          {plain.substr(first + 1, last - first - 1), plain.substr(last + 1)}};
} catch (const boost::algorithm::hex_decode_error&) {
  malformed("invalid continue token: this server did not give it out");
}

Task<core::ObjectList> fetch_rest(Call& call, ContinueToken token) {
  try {
    core::ObjectList list = co_await fetch_list(
        call, token.version == 0 ? std::nullopt : std::optional(token.version), true);
    std::erase_if(list.items,
                  [&](const core::ObjectPtr& item) { return item->key.name <= token.after; });
    co_return list;
  } catch (const manifest::Rejection& rejection) {
    if (rejection.code != Code::expired) throw;
    Refusal refusal(410,
                    "the snapshot of this continue token is too old; list again from the start, or "
                    "go on with the token in this answer and get later versions of the rest");
    refusal.additions["metadata"]["continue"] = ContinueToken{0, token.after}.text();
    throw std::move(refusal);
  }
}

}  // namespace

Task<core::ObjectList> fetch_list(Call& call, std::optional<core::Version> version, bool exact) {
  Result<core::ObjectList> list = co_await call.api.call(
      core::ListObjects{call.target.kind->stored_name(), call.target.ns, version, exact});
  if (!list) throw manifest::Rejection(list.error().code, list.error().message);
  if (list->version >= version.value_or(0)) co_return std::move(*list);
  Refusal refusal(504, fmt::format("Timeout: Too large resource version: {}, current: {}",
                                   version.value_or(0), list->version));
  refusal.additions["details"]["causes"] = {
      {{"reason", "ResourceVersionTooLarge"}, {"message", "Too large resource version"}}};
  throw std::move(refusal);
}

Task<Response> get_object(Call& call) {
  const core::Version oldest = manifest::version_from(call.request.parameter("resourceVersion"));
  const auto object = co_await call.api.call(core::GetObject{call.target.key()});
  // Only a list can tell whether the store has come as far as that version.
  if (oldest > (object ? (*object)->version : 0)) co_await fetch_list(call, oldest);
  if (!object) co_return failure_of(object.error(), call.target);
  co_return Response{200, call.presenter.object(**object)};
}

Task<Response> list_objects(Call& call) {
  const Selector selector(call.request, call.target);
  const ListOptions options = list_options_of(call.request, false);
  const bool continues = !options.continue_token.empty();
  core::ObjectList list;
  if (continues) {
    list = co_await fetch_rest(call, read_continue_token(options.continue_token));
  } else {
    list = co_await fetch_list(call, options.version, options.exact);
  }
  // As in Kubernetes, a list at any version comes whole.
  const std::size_t limit = options.version == 0 && !continues ? 0 : options.limit;

  std::vector<core::ObjectPtr> page;
  auto next = list.items.begin();
  for (; next != list.items.end() && (limit == 0 || page.size() < limit); ++next) {
    if (selector.matches(**next)) page.push_back(*next);
  }
  Json metadata{{"resourceVersion", std::to_string(list.version)}};
  const bool found_the_one =
      selector.names_one() && (!call.target.ns.empty() || !call.target.kind->namespaced);
  if (next != list.items.end() && !found_the_one) {
    metadata["continue"] = ContinueToken{list.version, page.back()->key.name}.text();
    if (selector.empty()) metadata["remainingItemCount"] = list.items.end() - next;
  }
  co_return Response{200, call.presenter.list(page, metadata)};
}

}  // namespace stalemate::api::kubernetes
