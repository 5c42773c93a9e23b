#include "kubernetes/watch.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "kubernetes/options.hpp"
#include "kubernetes/reads.hpp"
#include "kubernetes/refusal.hpp"
#include "kubernetes/selector.hpp"
#include "stalemate/core/manifests/protobuf.hpp"
#include "stalemate/core/objects/built_in_kinds.hpp"

namespace stalemate::api::kubernetes {
namespace {

constexpr Duration bookmark_period = std::chrono::minutes(1);
/// The last bookmark comes this long before the watch times out.
constexpr Duration last_bookmark_lead = std::chrono::seconds(2);

/// An old client that prefers protobuf reads a watch as protobuf, whatever the answer says it is.
/// It then waits for ever, with no error.
bool needs_protobuf(const Call& call) {
  const std::string_view accept = call.request.header("accept");
  const core::Kind& kind = *call.target.kind;
  return accept.starts_with(core::manifest::protobuf_media_type) &&
         accept.find("application/json") == std::string_view::npos && call.presenter.is_plain() &&
         !kind.is_custom() && core::find_built_in_kind(kind.name) != nullptr;
}

class WatchRelay {
 public:
  WatchRelay(Call& call, Exchange& exchange, LastEventText& shared)
      : call_(call),
        exchange_(exchange),
        shared_(shared),
        selector_(call.request, call.target),
        options_(list_options_of(call.request, true)),
        started_(call.api.process().now()),
        version_(options_.version.value_or(0)) {}

  Task<> run() {
    core::ObjectList present;
    if (options_.sends_initial_events || version_ == 0) {
      present = co_await fetch_list(call_, version_ == 0 ? std::nullopt : options_.version);
      version_ = present.version;
    }
    Response head;
    if (is_protobuf_)
      head.content_type = fmt::format("{};stream=watch", core::manifest::protobuf_media_type);
    exchange_.begin_stream(std::move(head));
    try {
      if (options_.sends_initial_events) send_initial_events(present.items);
      present = {};
      co_await follow_changes();
    } catch (const Refusal& refusal) {
      send("ERROR", failure_of(refusal, call_.target).body);
    }
  }

 private:
  Duration elapsed() const { return call_.api.process().now() - started_; }

  /// Since the start of the watch, or `forever`.
  Duration next_bookmark() const {
    if (!options_.allows_bookmarks) return forever;
    const Duration last = options_.timeout - last_bookmark_lead;
    return elapsed() < last ? std::min(elapsed() + bookmark_period, last) : forever;
  }

  void send_initial_events(const std::vector<core::ObjectPtr>& items) {
    for (const core::ObjectPtr& item : items) {
      if (is_watched(item)) send("ADDED", call_.presenter.object(*item));
    }
    if (options_.marks_end_of_initial_events)
      send_bookmark({{"annotations", {{"k8s.io/initial-events-end", "true"}}}});
  }

  Task<> follow_changes() {
    const std::string_view kind = call_.target.kind->stored_name();
    const Address server = call_.api.current();
    Stream stream = call_.api.process().open(server, core::WatchObjects{kind, version_});
    Duration bookmark_due = next_bookmark();
    while (elapsed() < options_.timeout) {
      if (elapsed() >= bookmark_due) {
        stream.send(box(core::WatchProgress{kind}));
        bookmark_due = next_bookmark();
      }
      const Duration due = std::min(bookmark_due, options_.timeout);
      const Answer message = co_await stream.next(
          due == forever ? forever : std::max(due - elapsed(), Duration::zero()));
      if (message) {
        relay(**message);
      } else if (message.failed_with(Code::expired)) {
        co_return send("ERROR", failure_of(message.error(), call_.target).body);
      } else if (!message.failed_with(Code::timeout) || elapsed() < due) {
        co_return call_.api.avoid(server);
      }
    }
  }

  void relay(const Message& message) {
    if (const auto* progress = message.as<core::WatchProgress>()) {
      if (progress->version <= version_) return;
      version_ = progress->version;
      return send_bookmark(Json::object());
    }
    const core::WatchEvent& event = *message.as<core::WatchEvent>();
    const bool was = is_watched(event.before);
    if (is_watched(event.after)) {
      send_change(was ? "MODIFIED" : "ADDED", event.after, event.version);
    } else if (was) {
      send_change("DELETED", event.before, event.version);
    }
  }

  bool is_watched(const core::ObjectPtr& object) const {
    const Target& target = call_.target;
    return object && (target.ns.empty() || object->ns() == target.ns) &&
           (target.name.empty() || object->name() == target.name) && selector_.matches(*object);
  }

  /// An object that has gone is shown as it last was, at the version of its going.
  void send_change(std::string_view type, const core::ObjectPtr& object, core::Version version) {
    version_ = version;
    const auto shown = [&] {
      core::Object stamped = *object;
      stamped.version = version;
      return call_.presenter.object(stamped);
    };
    if (!call_.presenter.is_plain()) return send(type, shown());
    if (shared_.object != object || shared_.version != version ||
        shared_.api_version != call_.target.api_version)
      shared_ = {object, version, call_.target.api_version, shown()};
    send(type, shared_.text);
  }

  void send_bookmark(Json metadata) {
    metadata["resourceVersion"] = std::to_string(version_);
    send("BOOKMARK", call_.presenter.bookmark(metadata));
  }

  void send(std::string_view type, std::string_view object) {
    if (is_protobuf_)
      return exchange_.stream(core::manifest::to_protobuf_event(type, Json::parse(object)));
    exchange_.stream(fmt::format("{{\"type\":\"{}\",\"object\":{}}}\n", type, object));
  }

  Call& call_;
  Exchange& exchange_;
  LastEventText& shared_;
  Selector selector_;
  ListOptions options_;
  Instant started_;
  /// The last that the client has been told of.
  core::Version version_;
  bool is_protobuf_ = needs_protobuf(call_);
};

}  // namespace

Task<> watch_objects(Call& call, Exchange& exchange, LastEventText& shared) {
  WatchRelay relay(call, exchange, shared);
  co_await relay.run();
}

}  // namespace stalemate::api::kubernetes
