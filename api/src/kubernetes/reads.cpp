#include "kubernetes/reads.hpp"

#include <charconv>

#include <fmt/core.h>

#include "kubernetes/refusal.hpp"
#include "stalemate/core/manifests/syntax.hpp"

namespace stalemate::api::kubernetes {
namespace {

Duration watch_length(const Request& request) {
  const std::string_view text = request.parameter("timeoutSeconds");
  const char* const last = text.data() + text.size();
  std::uint32_t seconds = 0;
  const auto [end, failure] = std::from_chars(std::to_address(text.begin()), last, seconds);
  if (!text.empty() && (failure != std::errc() || end != last))
    malformed("timeoutSeconds must be a count of seconds");
  return seconds == 0 ? forever : std::chrono::seconds(seconds);
}

bool is_watched(const core::ObjectPtr& object, const Target& target, const Selector& selector) {
  return object && (target.ns.empty() || object->ns() == target.ns) &&
         (target.name.empty() || object->name() == target.name) && selector.matches(*object);
}

Response from_the_future(core::Version asked, core::Version current) {
  const std::string message =
      fmt::format("Too large resource version: {}, current: {}", asked, current);
  Response response = failure_of(Refusal(504, message), {});
  Json body = Json::parse(response.body);
  body["details"]["causes"] = {
      {{"reason", "ResourceVersionTooLarge"}, {"message", "Too large resource version"}}};
  response.body = to_text(body);
  return response;
}

}  // namespace

Selector selector_of(const Request& request) {
  return {request.parameter("labelSelector"), request.parameter("fieldSelector")};
}

std::string list_text(const std::vector<core::ObjectPtr>& items, core::Version version,
                      const Target& target) {
  std::string text = fmt::format(
      R"({{"kind":"{}List","apiVersion":"{}","metadata":{{"resourceVersion":"{}"}},"items":[)",
      target.kind->manifest_kind(), target.api_version, version);
  for (const core::ObjectPtr& item : items) {
    if (item != items.front()) text += ',';
    text += encode_text(*item, target);
  }
  return text + "]}";
}

Task<Response> Reads::get(Target target) {
  const auto object = co_await api_.call(core::GetObject{target.key()});
  if (!object) co_return failure_of(object.error(), target);
  co_return Response{200, target.subresource == "scale" ? to_text(scale_of(**object, target))
                                                        : encode_text(**object, target)};
}

// The API lets a server ignore `limit` and answer in one page, so no `continue` is ever given out.
Task<Response> Reads::list(Target target, const Request& request) {
  if (!request.parameter("continue").empty()) malformed("this server gave out no continue token");
  if (request.parameter("resourceVersionMatch") == "Exact")
    not_modelled("resourceVersionMatch=Exact");
  const Selector selector = selector_of(request);
  core::ListObjects query{target.kind->name, target.ns};
  const std::string_view asked = request.parameter("resourceVersion");
  const core::Version oldest = manifest::version_from(asked);
  if (!asked.empty()) query.not_older_than = oldest;

  auto list = co_await api_.call(std::move(query));
  if (!list) co_return failure_of(list.error(), target);
  if (list->version < oldest) co_return from_the_future(oldest, list->version);
  std::erase_if(list->items, [&](const core::ObjectPtr& item) { return !selector.matches(*item); });
  co_return Response{200, list_text(list->items, list->version, target)};
}

std::string Reads::line_for(std::string_view type, const core::ObjectPtr& object,
                            core::Version version, const Target& target) {
  if (last_encoded_.object != object || last_encoded_.version != version ||
      last_encoded_.api_version != target.api_version) {
    // An object that has gone is shown as it last was, at the version of its going.
    core::Object shown = *object;
    shown.version = version;
    last_encoded_ = {object, version, target.api_version, encode_text(shown, target)};
  }
  return fmt::format("{{\"type\":\"{}\",\"object\":{}}}\n", type, last_encoded_.text);
}

void Reads::relay(const core::WatchEvent& event, const Target& target, const Selector& selector,
                  Exchange& exchange) {
  const bool was = is_watched(event.before, target, selector);
  if (is_watched(event.after, target, selector)) {
    exchange.stream(line_for(was ? "MODIFIED" : "ADDED", event.after, event.version, target));
  } else if (was) {
    exchange.stream(line_for("DELETED", event.before, event.version, target));
  }
}

Task<> Reads::watch(Target target, Exchange& exchange) {
  const Request& request = exchange.request();
  // Refused, a client falls back to a list. Ignored, it would wait for ever.
  if (request.has("sendInitialEvents")) not_modelled("sendInitialEvents");
  const Selector selector = selector_of(request);
  const Duration length = watch_length(request);
  Process& process = api_.process();
  const Instant started = process.now();

  const std::string_view asked = request.parameter("resourceVersion");
  core::ObjectList present{.version = manifest::version_from(asked)};
  if (present.version == 0) {
    auto list = co_await api_.call(core::ListObjects{target.kind->name, target.ns});
    if (!list) co_return exchange.respond(failure_of(list.error(), target));
    present = std::move(*list);
  }
  exchange.begin_stream({});
  for (const core::ObjectPtr& item : present.items)
    relay({item->version, nullptr, item}, target, selector, exchange);
  present.items.clear();

  const Address server = api_.current();
  Stream stream = process.open(server, core::WatchObjects{target.kind->name, present.version});
  for (;;) {
    const Duration left = length == forever ? forever : length - (process.now() - started);
    if (left <= Duration::zero()) co_return;
    const Answer message = co_await stream.next(left);
    if (message) {
      relay(*(*message)->as<core::WatchEvent>(), target, selector, exchange);
      continue;
    }
    if (message.failed_with(Code::expired)) {
      exchange.stream(fmt::format("{{\"type\":\"ERROR\",\"object\":{}}}\n",
                                  failure_of(message.error(), target).body));
    } else if (!message.failed_with(Code::timeout)) {
      api_.avoid(server);
    }
    co_return;
  }
}

}  // namespace stalemate::api::kubernetes
