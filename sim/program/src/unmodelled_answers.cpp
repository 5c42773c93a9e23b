#include "unmodelled_answers.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

namespace stalemate::program {
namespace {

/// A program may look for an optional feature twice, as when it restarts. More is a retry loop.
constexpr int most_probes = 2;
constexpr std::size_t most_named = 5;
constexpr std::size_t longest_named = 300;
constexpr unsigned unsupported_media_type = 415;

/// The Kubernetes resource that a path names, such as "pods". Empty if it names none.
std::string_view resource_of(const api::Request& request) {
  const std::vector<std::string_view> path = request.segments();
  if (path.empty() || (path[0] != "api" && path[0] != "apis")) return {};
  std::size_t at = path[0] == "api" ? 2 : 3;
  if (path.size() > at + 2 && path[at] == "namespaces") at += 2;
  return at < path.size() ? path[at] : std::string_view();
}

/// A dry run and a review of access rights are sent as writes, but only ask a question.
bool is_write(const api::Request& request) {
  return request.method != "GET" && request.method != "HEAD" && request.method != "OPTIONS" &&
         !request.has("dryRun") && !resource_of(request).ends_with("reviews");
}

/// Such as discovery, an OpenAPI document or metrics, and not stored data.
bool asks_about_server(const api::Request& request) {
  if (request.path.starts_with("/v1/")) return request.path.starts_with("/v1/agent/metrics");
  return resource_of(request).empty() || resource_of(request).ends_with("reviews");
}

}  // namespace

bool writes_event(const api::Request& request) {
  return is_write(request) && resource_of(request) == "events";
}

void UnmodelledAnswers::record(const api::Request& request, unsigned status,
                               const std::string& unmodelled) {
  const std::string target = request.method + " " + request.path;
  const std::string key =
      fmt::format("{} {} {} {}", target, request.parameter("labelSelector"),
                  request.parameter("fieldSelector"), request.parameter("filter"));
  if (!unmodelled.empty()) {
    // Each Event has a name of its own, and one line will do for them all.
    Refused& refused = refused_[writes_event(request) ? "events" : key];
    // A later refusal that a fallback mends must not hide an earlier one that none can.
    if (refused.need == Need::certain && !refused.can_fall_back) return;
    refused.text = fmt::format("{} ({})", target.substr(0, longest_named),
                               unmodelled.substr(0, longest_named));
    refused.can_fall_back = !is_write(request) || status == unsupported_media_type;
    refused.is_about_server = asks_about_server(request);
    const bool insists = is_write(request) || ++refused.tries > most_probes;
    if (!writes_event(request)) refused.need = insists ? Need::certain : Need::possible;
    return;
  }
  if (status == 0) return;
  if (const auto same = refused_.find(key); same != refused_.end() && same->second.can_fall_back) {
    same->second.need = Need::none;
    same->second.tries = 0;
  }
  if (!is_write(request) || status >= 300) return;
  for (auto& [other, refused] : refused_) {
    if (refused.is_about_server && refused.need == Need::possible) refused.need = Need::none;
  }
}

std::string UnmodelledAnswers::describe(Need least, Need most) const {
  std::vector<const Refused*> chosen;
  for (const auto& [key, refused] : refused_) {
    if (refused.need >= least && refused.need <= most) chosen.push_back(&refused);
  }
  std::ranges::sort(chosen, [](const Refused* one, const Refused* other) {
    return std::tie(other->need, one->text) < std::tie(one->need, other->text);
  });
  std::vector<std::string> texts;
  for (std::size_t index = 0; index < std::min(chosen.size(), most_named); ++index) {
    texts.push_back(chosen[index]->text);
  }
  if (chosen.size() > most_named)
    texts.push_back(fmt::format("and {} more", chosen.size() - most_named));
  return fmt::format("{}", fmt::join(texts, ", "));
}

}  // namespace stalemate::program
