#pragma once

#include "kubernetes/resources.hpp"
#include "kubernetes/selector.hpp"
#include "stalemate/api/exchange.hpp"
#include "stalemate/core/server_list.hpp"
#include "stalemate/records/object_requests.hpp"

namespace stalemate::api::kubernetes {

/// Gets, lists and watches. Each may throw Refusal before it has answered.
class Reads {
 public:
  explicit Reads(core::ServerList& api) : api_(api) {}

  Task<Response> get(Target target);
  Task<Response> list(Target target, const Request& request);
  Task<> watch(Target target, Exchange& exchange);

 private:
  /// The line for one object of an event.
  std::string line_for(std::string_view type, const core::ObjectPtr& object, core::Version version,
                       const Target& target);
  void relay(const core::WatchEvent& event, const Target& target, const Selector& selector,
             Exchange& exchange);

  core::ServerList& api_;
  /// Every watch of a kind gets the same event in turn, so it is encoded once.
  struct {
    core::ObjectPtr object;
    core::Version version = 0;
    std::string api_version;
    std::string text;
  } last_encoded_;
};

/// From the request's labelSelector and fieldSelector.
Selector selector_of(const Request& request);

/// A list's body.
std::string list_text(const std::vector<core::ObjectPtr>& items, core::Version version,
                      const Target& target);

}  // namespace stalemate::api::kubernetes
