#pragma once

#include <nlohmann/json.hpp>

#include "cli/command_fixture.hpp"

namespace stalemate::test {

class NightlyTest : public CommandTest {
 protected:
  int fuzz(const std::string& folder, std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"fuzz", "--json", "--out", scratch / folder});
    return stalemate(flags);
  }
  int shard(const std::string& folder, const std::string& which) {
    return fuzz(folder, {"--runs", "120", "--seed", "1", "--defect", defect, "--shard", which});
  }
  int report(const std::string& from, std::vector<std::string> flags = {}) {
    const std::string folder = scratch / ("report-" + std::to_string(++reports));
    flags.insert(flags.begin(), {"report", scratch / from, "--json", "--out", folder});
    return stalemate(flags);
  }

  /// A campaign of just these scenarios, reported to the history. Returns each finding's status.
  std::vector<std::string> night(const std::vector<std::string>& texts,
                                 const std::string& defects = {}) {
    const std::string name = "night-" + std::to_string(++nights);
    for (std::size_t index = 0; index < texts.size(); ++index) {
      scenario(name + "-plans/" + std::to_string(index) + ".yaml", texts[index]);
    }
    std::vector<std::string> flags{"--runs",          std::to_string(texts.size()),
                                   "--shrink-budget", shrink_budget,
                                   "--corpus",        scratch / (name + "-plans")};
    if (!defects.empty()) flags.insert(flags.end(), {"--defect", defects});
    fuzz(name, flags);
    return statuses_of(name);
  }
  std::vector<std::string> statuses_of(const std::string& name) {
    std::vector<std::string> flags{"--history", scratch / "history.db"};
    if (exists(accepted)) flags.insert(flags.end(), {"--accepted", accepted});
    status = report(name, flags);
    const nlohmann::json last = summary();
    std::vector<std::string> statuses;
    for (const char* key : {"findings", "past_findings"}) {
      for (const nlohmann::json& finding : last.at(key)) statuses.push_back(finding.at("status"));
    }
    return statuses;
  }

  int accept(const std::string& id, const std::string& reason = "known") {
    return stalemate(
        {"accept", id, "--reason", reason, "--accepted", accepted, "--from", scratch.path()});
  }

  /// The last that was printed.
  nlohmann::json summary() const { return nlohmann::json::parse(out); }
  std::string first_id() const { return summary().at("findings").at(0).at("id"); }

  const std::string quiet_steps = "steps: [want: {lease: a}]";
  const std::filesystem::path accepted = scratch / "accepted.json";
  std::string shrink_budget = "0";
  int reports = 0;
  int nights = 0;
  int status = 0;
};

}  // namespace stalemate::test
