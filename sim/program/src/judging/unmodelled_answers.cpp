#include "judging/unmodelled_answers.hpp"

#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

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
    refused.target = target.substr(0, longest_named);
    refused.reason = unmodelled.substr(0, longest_named);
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

std::set<std::string> UnmodelledAnswers::questions() const {
  std::set<std::string> targets;
  for (const auto& [key, refused] : refused_) {
    if (refused.is_about_server) targets.insert(refused.target);
  }
  return targets;
}

std::string UnmodelledAnswers::describe(Need least) const {
  // The greatest need comes first.
  std::map<std::pair<Need, std::string>, std::vector<std::string>, std::greater<>> by_reason;
  for (const auto& [key, refused] : refused_) {
    if (refused.need >= least) by_reason[{refused.need, refused.reason}].push_back(refused.target);
  }
  std::vector<std::string> texts;
  for (const auto& [reason, targets] : by_reason) {
    if (texts.size() == most_named) {
      texts.push_back(fmt::format("and {} more", by_reason.size() - most_named));
      break;
    }
    const std::string others =
        targets.size() > 1 ? fmt::format(" and {} like it", targets.size() - 1) : "";
    texts.push_back(fmt::format("{}{} ({})", targets.front(), others, reason.second));
  }
  return fmt::format("{}", fmt::join(texts, ", "));
}

}  // namespace stalemate::program
