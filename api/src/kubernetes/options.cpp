#include "kubernetes/options.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "kubernetes/bodies.hpp"
#include "kubernetes/refusal.hpp"
#include "stalemate/core/manifests/syntax.hpp"

namespace stalemate::api::kubernetes {
namespace {

std::optional<std::int64_t> number_in(const Request& request, std::string_view name) {
  const std::string_view text = request.parameter(name);
  if (text.empty()) return std::nullopt;
  const std::optional<std::int64_t> number = integer_from(text);
  if (!number) malformed(fmt::format(R"({} must be an integer, and is "{:.60}")", name, text));
  return number;
}

/// `fault` has the words of FieldErrors.
[[noreturn]] void refuse_option(std::string_view type, std::string_view fault) {
  Refusal refusal(422, std::string(fault));
  refusal.options_type = type;
  throw std::move(refusal);
}

void check_option(std::string_view type, std::string_view name, std::string_view value,
                  std::initializer_list<std::string_view> choices) {
  if (std::ranges::count(choices, value) > 0) return;
  refuse_option(
      type, fmt::format(R"({}: Unsupported value: "{:.60}": supported values: "{}")", name, value,
                        fmt::join(choices.begin(), choices.end(), R"(", ")")));
}

void check_version_match(const Request& request, bool watches) {
  constexpr std::string_view type = "ListOptions";
  const std::string_view match = request.parameter("resourceVersionMatch");
  const std::string_view version = request.parameter("resourceVersion");
  const auto forbid = [&](std::string_view why) {
    refuse_option(type, fmt::format("resourceVersionMatch: Forbidden: {}", why));
  };
  const bool streams = request.has("sendInitialEvents");
  if (streams && !watches) refuse_option(type, "sendInitialEvents: Forbidden: it is for a watch");
  if (streams && match != "NotOlderThan")
    forbid("sendInitialEvents requires setting resourceVersionMatch to NotOlderThan");
  if (match.empty()) return;
  if (watches && !streams) forbid("a watch takes it only together with sendInitialEvents");
  if (!watches && version.empty()) forbid("it needs a resourceVersion");
  if (!request.parameter("continue").empty()) forbid("it cannot be given together with continue");
  check_option(type, "resourceVersionMatch", match, {"Exact", "NotOlderThan"});
  if (match == "Exact" && version == "0") forbid(R"(Exact cannot be used with the version "0")");
}

std::vector<std::string> dry_run_values_of(const Request& request) {
  std::vector<std::string> values;
  for (const auto& [name, value] : request.query) {
    if (name == "dryRun") values.push_back(value);
  }
  return values;
}

bool is_dry_run(std::string_view type, const std::vector<std::string>& values) {
  for (const std::string& value : values) check_option(type, "dryRun", value, {"All"});
  return !values.empty();
}

std::string manager_of(const Request& request, std::string_view type, bool applies) {
  constexpr std::size_t longest = 128;
  const auto is_control = [](unsigned char letter) { return letter < ' ' || letter == 0x7F; };
  std::string name(request.parameter("fieldManager"));
  if (name.size() > longest)
    refuse_option(type,
                  fmt::format("fieldManager: Too long: may not be more than {} bytes", longest));
  if (std::ranges::any_of(name, is_control))
    refuse_option(type, "fieldManager: Invalid value: it may have only printable characters");
  if (!name.empty()) return name;
  if (applies) refuse_option(type, "fieldManager: Required value: is required for apply patch");
  const std::string_view agent = request.header("user-agent");
  name = agent.substr(0, std::min(agent.find('/'), longest));
  std::erase_if(name, is_control);
  return name.empty() ? "unknown" : name;
}

/// A delete that has a body ignores its query.
Json delete_options_in_query(const Request& request) {
  Json options{{"dryRun", dry_run_values_of(request)}};
  if (request.has("propagationPolicy"))
    options["propagationPolicy"] = request.parameter("propagationPolicy");
  if (const auto orphans = flag_in(request, "orphanDependents"))
    options["orphanDependents"] = *orphans;
  if (const auto seconds = number_in(request, "gracePeriodSeconds"))
    options["gracePeriodSeconds"] = *seconds;
  return options;
}

/// One that is given is compared as text, so an empty one matches no object.
core::Preconditions preconditions_in(manifest::Document in) {
  core::Preconditions preconditions;
  if (in.has("uid")) preconditions.uid = manifest::uid_from(in.take_text("uid", "none"));
  if (in.has("resourceVersion")) {
    const std::int64_t version = integer_from(in.take_text("resourceVersion")).value_or(0);
    preconditions.version = version > 0 ? version : std::numeric_limits<core::Version>::max();
  }
  return preconditions;
}

}  // namespace

std::optional<std::int64_t> integer_from(std::string_view text) {
  std::int64_t number = 0;
  const char* const last = text.data() + text.size();
  const auto [end, failure] = std::from_chars(std::to_address(text.begin()), last, number);
  return failure == std::errc() && end == last ? std::optional(number) : std::nullopt;
}

std::optional<bool> flag_in(const Request& request, std::string_view name) {
  if (!request.has(name)) return std::nullopt;
  const std::string_view value = request.parameter(name);
  return value != "0" && !boost::iequals(value, "false");
}

ListOptions list_options_of(const Request& request, bool watches) {
  constexpr std::int64_t longest_timeout_s = std::numeric_limits<std::int32_t>::max();
  ListOptions options;
  options.limit = std::max<std::int64_t>(number_in(request, "limit").value_or(0), 0);
  if (const std::int64_t seconds = number_in(request, "timeoutSeconds").value_or(0); seconds != 0)
    options.timeout = std::chrono::seconds(std::clamp<std::int64_t>(seconds, 0, longest_timeout_s));
  check_version_match(request, watches);
  if (const std::string_view text = request.parameter("resourceVersion"); !text.empty())
    options.version = manifest::version_from(text);
  const bool names_version = options.version.value_or(0) != 0;

  options.continue_token = request.parameter("continue");
  if (!options.continue_token.empty() && names_version && !watches)
    malformed("specifying resource version is not allowed when using continue");
  // Before there was resourceVersionMatch, a limit was the way to ask for an exact version.
  const std::string_view match = request.parameter("resourceVersionMatch");
  options.exact = match == "Exact" || (match.empty() && names_version && options.limit > 0);

  options.allows_bookmarks = flag_in(request, "allowWatchBookmarks").value_or(false);
  const std::optional<bool> streams = flag_in(request, "sendInitialEvents");
  options.sends_initial_events = streams.value_or(!names_version);
  options.marks_end_of_initial_events = streams.value_or(false) && options.allows_bookmarks;
  return options;
}

WriteOptions write_options_of(const Request& request, bool applies) {
  const std::string_view type = request.method == "POST"  ? "CreateOptions"
                                : request.method == "PUT" ? "UpdateOptions"
                                                          : "PatchOptions";
  if (request.method == "PATCH" && !applies && request.has("force"))
    refuse_option(type, "force: Forbidden: may not be specified for non-apply patch");
  const std::string_view validation = request.parameter("fieldValidation");
  check_option(type, "fieldValidation", validation, {"", "Ignore", "Strict", "Warn"});
  return {.dry_run = is_dry_run(type, dry_run_values_of(request)),
          .validation = validation == "Strict"   ? FieldValidation::strict
                        : validation == "Ignore" ? FieldValidation::ignore
                                                 : FieldValidation::warn,
          .manager = manager_of(request, type, applies),
          .force = flag_in(request, "force").value_or(false)};
}

DeleteOptions delete_options_of(const Request& request) {
  constexpr std::string_view type = "DeleteOptions";
  manifest::Document in(
      request.body.empty() ? delete_options_in_query(request) : object_body_of(request).json, "");
  DeleteOptions options;
  options.chooses_propagation = in.has("orphanDependents") || in.has("propagationPolicy");
  core::DeleteObject& removal = options.request;
  if (in.has("propagationPolicy")) {
    if (in.has("orphanDependents")) {
      refuse_option(type,
                    "propagationPolicy: Invalid value: orphanDependents and propagationPolicy "
                    "cannot both be set");
    }
    const std::string policy = in.take_text("propagationPolicy");
    check_option(type, "propagationPolicy", policy, {"Foreground", "Background", "Orphan"});
    removal.propagation = from_text<core::Propagation>(policy);
  }
  options.refuses_orphans = manifest::member_of(in.left(), "orphanDependents") == false;
  if (in.take_flag("orphanDependents")) removal.propagation = core::Propagation::orphan;
  removal.dry_run = is_dry_run(type, in.take_texts("dryRun"));
  removal.preconditions = preconditions_in(in.take_document("preconditions"));
  if (in.has("gracePeriodSeconds")) removal.grace_period_s = in.take_long("gracePeriodSeconds");
  removal.skip_grace_period = removal.grace_period_s == 0;
  return options;
}

}  // namespace stalemate::api::kubernetes
