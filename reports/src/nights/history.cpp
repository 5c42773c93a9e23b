#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "nights/database.hpp"
#include "stalemate/fuzz/nights.hpp"
#include "stalemate/reports/accepted.hpp"
#include "stalemate/reports/nights.hpp"

namespace stalemate::reports {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view history_version = "1";
/// "STLM", which marks the file as ours.
constexpr std::string_view application_id = "1398033485";

constexpr std::array history_schema{
    "CREATE TABLE nights (night INTEGER PRIMARY KEY, date TEXT NOT NULL, build TEXT NOT NULL)",
    "CREATE TABLE campaigns (token TEXT PRIMARY KEY, night INTEGER NOT NULL REFERENCES nights)",
    // Each night has a row for every finding so far, with its latest failing scenario.
    "CREATE TABLE findings (id TEXT NOT NULL, night INTEGER NOT NULL REFERENCES nights,"
    " status TEXT NOT NULL, runs INTEGER NOT NULL, message TEXT NOT NULL, scenario TEXT NOT NULL,"
    " first_night INTEGER NOT NULL REFERENCES nights, PRIMARY KEY (night, id))"};

/// A finding as one night leaves it.
struct HistoryRow {
  Standing standing;
  std::string first_night_number;
  std::string message;
  std::string scenario;
  std::uint64_t runs = 0;
};

/// Returns whether it has its tables yet.
bool check_format(Database& database, const fs::path& file) {
  const auto value = [&](const char* query) { return database.run(query).at(0).at(0); };
  const auto refusal = [&](const std::string& cause) {
    return sim::InputError(cause).in_file(file.string());
  };
  if (value("PRAGMA page_count") == "0" && file_size(file) > 0)
    throw refusal("it is not a history");
  if (value("SELECT count(*) FROM sqlite_master") == "0") return false;
  if (value("PRAGMA application_id") != application_id)
    throw refusal("this database is not a history");
  if (const std::string version = value("PRAGMA user_version"); version != history_version) {
    throw refusal(
        fmt::format("this build reads version {} of the format, not {}", history_version, version));
  }
  if (const std::string state = value("PRAGMA quick_check(1)"); state != "ok") {
    throw refusal("it is damaged: " + state);
  }
  return true;
}

void create_tables(Database& database) {
  database.run(fmt::format("PRAGMA application_id = {}", application_id));
  database.run(fmt::format("PRAGMA user_version = {}", history_version));
  for (const char* statement : history_schema) database.run(statement);
}

/// A job may be run twice, or again when a late shard has come. That is still one night.
std::string begin_night(Database& database, const fs::path& file, const std::string& date,
                        const CampaignReport& report) {
  const auto latest = [&] { return database.run("SELECT max(night) FROM nights").at(0).at(0); };
  bool again = false;
  for (const std::string& token : report.tokens) {
    for (const auto& row :
         database.run("SELECT night, date FROM campaigns JOIN nights USING (night) WHERE token = ?",
                      {token})) {
      again = true;
      if (row[0] == latest()) continue;
      throw sim::InputError(
          fmt::format("it has these campaigns already, on {}, and later nights too", row[1]))
          .in_file(file.string());
    }
  }
  if (!again) database.run("INSERT INTO nights (date, build) VALUES (?, ?)", {date, report.build});
  std::string night = latest();
  for (const std::string& token : report.tokens) {
    database.run("INSERT OR IGNORE INTO campaigns VALUES (?, ?)", {token, night});
  }
  return night;
}

/// Each finding as of the night before. One that only an earlier report of this night had is new.
std::map<std::string, HistoryRow> known_before(Database& database, const fs::path& file,
                                               const std::string& night) {
  std::map<std::string, HistoryRow> rows;
  for (const auto& row :
       database.run("SELECT id, status, date, build, first_night, message, scenario"
                    " FROM findings JOIN nights ON nights.night = first_night"
                    " WHERE findings.night >= ? - 1 ORDER BY findings.night",
                    {night})) {
    if (!is_finding_id(row[0]) || std::ranges::count(names_of(Novelty()), row[1]) == 0) {
      throw sim::InputError("it is damaged: a finding's row makes no sense").in_file(file.string());
    }
    rows.insert({row[0], {{from_text<Novelty>(row[1]), row[2], row[3]}, row[4], row[5], row[6]}});
  }
  return rows;
}

void note_failure(HistoryRow& row, const fuzz::Finding& finding, const std::string& night) {
  Novelty& status = row.standing.status;
  if (row.first_night_number != night) {
    status = status == Novelty::fixed ? Novelty::back_again : Novelty::known;
  }
  row.message = finding.failure.message;
  row.scenario = finding.scenario_text;
  row.runs = finding.count;
}

}  // namespace

void check_history(const fs::path& file) {
  if (!exists(file)) return;
  Database database(file);
  check_format(database, file);
}

void record_night(const sim::WorldType& world, const fs::path& file, const std::string& date,
                  const fs::path& folder, CampaignReport& report) {
  check_history(file);
  Database database(file);
  database.run("BEGIN IMMEDIATE");
  if (!check_format(database, file)) create_tables(database);
  const std::string night = begin_night(database, file, date, report);
  std::map<std::string, HistoryRow> rows = known_before(database, file, night);

  std::vector<fuzz::Finding>& findings = report.result.findings;
  for (auto& [id, row] : rows) {
    if (std::ranges::count(findings, id, &fuzz::Finding::id) > 0) continue;
    fuzz::Recheck recheck = fuzz::recheck(world, id, row.scenario, report.defects, folder);
    if (recheck.still_fails) {
      findings.push_back(std::move(*recheck.still_fails));
    } else {
      row.standing.status = recheck.fixed ? Novelty::fixed : Novelty::stale;
      report.past_findings.push_back({id, row.message, row.standing});
    }
  }
  for (const fuzz::Finding& finding : findings) {
    const HistoryRow first{{Novelty::first_seen, date, report.build}, night};
    HistoryRow& row = rows.try_emplace(finding.id, first).first->second;
    note_failure(row, finding, night);
    report.standings[finding.id] = row.standing;
  }

  for (const auto& [id, row] : rows) {
    database.run("INSERT OR REPLACE INTO findings VALUES (?, ?, ?, ?, ?, ?, ?)",
                 {id, night, std::string(sim::to_text(row.standing.status)),
                  std::to_string(row.runs), row.message, row.scenario, row.first_night_number});
  }
  database.run("COMMIT");
}

}  // namespace stalemate::reports
