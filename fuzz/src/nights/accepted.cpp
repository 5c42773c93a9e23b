#include "stalemate/fuzz/nights/accepted.hpp"

#include <algorithm>
#include <set>

#include "stalemate/fuzz/storage/summary.hpp"
#include "storage/json_file.hpp"

namespace stalemate::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr int accepted_version = 2;
constexpr Duration wait_for_other_accepts = 60s;

void refuse_other_keys(const Json& json, const std::vector<std::string>& known) {
  for (const auto& [key, value] : json.items()) {
    if (std::ranges::count(known, key) == 0) throw sim::unknown_name("key", key, known);
  }
}

Acceptance acceptance_in(const Json& json) {
  if (json.is_string()) return {json};
  refuse_other_keys(json, {"reason", "campaigns", "scenarios"});
  return {json.at("reason"), json.at("campaigns"), json.at("scenarios")};
}

/// Sorted, and with a line for each scenario, so that the file merges well.
void write_accepted(const fs::path& file, const Accepted& accepted) {
  Json entries = Json::object();
  for (const auto& [id, entry] : accepted) {
    entries[id] = entry.scenarios.empty() ? Json(entry.reason)
                                          : Json{{"reason", entry.reason},
                                                 {"campaigns", entry.campaigns},
                                                 {"scenarios", entry.scenarios}};
  }
  write_json_file(file, {{"version", accepted_version}, {"accepted", entries}});
}

/// Hidden folders, such as .git, are left out.
std::set<fs::path> summaries_below(const fs::path& folder) try {
  std::set<fs::path> files;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied);
  for (; entry != end(entry); ++entry) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.')) entry.disable_recursion_pending();
    std::error_code ignored;
    if ((name == "summary.json" || name == "checkpoint.json") && entry->is_regular_file(ignored)) {
      files.insert(entry->path().lexically_normal());
    }
  }
  return files;
} catch (const fs::filesystem_error& error) {
  throw sim::InputError("cannot search it: " + error.code().message()).in_file(folder.string());
}

/// Other programs write files of these names too.
std::optional<CampaignSummary> summary_if_ours(const fs::path& file) try {
  return read_summary(file);
} catch (const sim::InputError&) {
  return std::nullopt;
}

std::map<std::string, std::vector<std::string>> scenarios_by_id(const CampaignSummary& summary) {
  std::map<std::string, std::vector<std::string>> texts;
  for (const Finding& finding : summary.result.findings) {
    for (const SavedScenario& saved : finding.scenarios()) texts[finding.id].push_back(saved.text);
  }
  for (const PastFinding& past : summary.past_findings) {
    if (!past.untested.empty()) texts[past.id] = past.untested;
  }
  return texts;
}

void add_missing(std::vector<std::string>& list, const std::vector<std::string>& more) {
  for (const std::string& item : more) {
    if (std::ranges::count(list, item) == 0) list.push_back(item);
  }
}

}  // namespace

Accepted read_accepted(const fs::path& file) {
  Accepted accepted;
  read_json_file(file, accepted_version, [&](const Json& json) {
    refuse_other_keys(json, {"version", "accepted"});
    if (!json.at("accepted").is_object()) throw sim::InputError("'accepted' must be an object");
    for (const auto& [id, entry] : json["accepted"].items()) {
      if (!is_finding_id(id)) throw sim::InputError("'" + id + "' is not a finding's ID");
      accepted[id] = acceptance_in(entry);
    }
  });
  return accepted;
}

AcceptedNow accept_finding(const fs::path& file, const std::string& id, const std::string& reason,
                           const fs::path& from) {
  AcceptedNow now;
  Acceptance found;
  std::vector<std::string> other_ids;
  for (const fs::path& summary_file : summaries_below(from)) {
    const std::optional<CampaignSummary> summary = summary_if_ours(summary_file);
    if (!summary) continue;
    for (const auto& [its_id, texts] : scenarios_by_id(*summary)) {
      other_ids.push_back(its_id);
      if (its_id != id) continue;
      now.sources.push_back(summary_file.parent_path());
      add_missing(found.campaigns, {summary->tokens.front()});
      add_missing(found.scenarios, texts);
    }
  }
  if (found.scenarios.empty()) {
    throw sim::InputError(fmt::format(
        "no report in or below '{}' has the finding {}; {}name its folder with --from",
        from.string(), id,
        other_ids.empty() ? "" : "did you mean '" + sim::nearest_name(id, other_ids) + "'? Or "));
  }

  // The file itself is replaced each time, so the lock is on the folder that it really is in.
  const FolderLock lock(fs::weakly_canonical(fs::absolute(file)).parent_path(),
                        wait_for_other_accepts);
  Accepted accepted = fs::exists(file) ? read_accepted(file) : Accepted();
  Acceptance& entry = accepted[id];
  now.earlier_reason = std::exchange(entry.reason, reason);
  add_missing(entry.campaigns, found.campaigns);
  add_missing(entry.scenarios, found.scenarios);
  now.scenarios = entry.scenarios.size();
  write_accepted(file, accepted);
  return now;
}

}  // namespace stalemate::fuzz
