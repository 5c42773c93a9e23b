#include "nights/history.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include <fmt/format.h>

#include "stalemate/fuzz/nights/night.hpp"

namespace stalemate::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t history_version = 2;
/// "STLM", which marks the file as ours.
constexpr std::string_view application_id = "1398033485";

struct Migration {
  std::uint64_t to_version;
  const char* statement;
};

constexpr auto migrations = std::to_array<Migration>({
    {1, "CREATE TABLE nights (night INTEGER PRIMARY KEY, date TEXT NOT NULL, build TEXT NOT NULL)"},
    {1,
     "CREATE TABLE campaigns (token TEXT PRIMARY KEY, night INTEGER NOT NULL REFERENCES nights)"},
    // Each night has a row for every finding so far, with its latest failing scenario.
    {1,
     "CREATE TABLE findings (id TEXT NOT NULL, night INTEGER NOT NULL REFERENCES nights,"
     " status TEXT NOT NULL, runs INTEGER NOT NULL, message TEXT NOT NULL, scenario TEXT NOT NULL,"
     " first_night INTEGER NOT NULL REFERENCES nights, PRIMARY KEY (night, id))"},
    // Each scenario and variant once, with the night that brought it. One that came while an
    // acceptance without scenarios was in force is not accepted_by_id, or it would accept itself.
    {2,
     "CREATE TABLE scenarios (id TEXT NOT NULL, scenario TEXT NOT NULL,"
     " night INTEGER NOT NULL REFERENCES nights, accepted_by_id INTEGER NOT NULL,"
     " UNIQUE (id, scenario))"},
    {2,
     "INSERT INTO scenarios SELECT id, scenario, min(night), 1 FROM findings"
     " GROUP BY id, scenario"},
});

/// Zero for NULL.
std::uint64_t number_in(const std::string& cell) {
  return std::strtoull(cell.c_str(), nullptr, 10);
}

/// Zero if it has no tables yet.
std::uint64_t checked_version(Database& database, const fs::path& file) {
  const auto value = [&](const char* query) { return database.run(query).at(0).at(0); };
  const auto refusal = [&](const std::string& cause) {
    return sim::InputError(cause).in_file(file.string());
  };
  if (value("PRAGMA page_count") == "0" && file_size(file) > 0)
    throw refusal("it is not a history");
  if (value("SELECT count(*) FROM sqlite_master") == "0") return 0;
  if (value("PRAGMA application_id") != application_id)
    throw refusal("this database is not a history");
  const std::uint64_t version = number_in(value("PRAGMA user_version"));
  if (version < 1 || version > history_version) {
    throw refusal(fmt::format("this build reads up to version {} of the format, not {}",
                              history_version, version));
  }
  if (const std::string state = value("PRAGMA quick_check(1)"); state != "ok") {
    throw refusal("it is damaged: " + state);
  }
  return version;
}

}  // namespace

void check_history(const fs::path& file) {
  if (!exists(file)) return;
  if (!is_regular_file(file)) throw sim::InputError("it is not a history").in_file(file.string());
  Database database(file);
  checked_version(database, file);
}

History::History(const fs::path& file, const std::string& date, const CampaignSummary& tonight)
    : file_(file), database_(file) {
  // Before the transaction too, which would make a database of a file that is too short to be one.
  checked_version(database_, file);
  database_.run("BEGIN IMMEDIATE");
  const std::uint64_t version = checked_version(database_, file);
  for (const Migration& migration : migrations) {
    if (migration.to_version > version) database_.run(migration.statement);
  }
  database_.run(fmt::format("PRAGMA application_id = {}", application_id));
  database_.run(fmt::format("PRAGMA user_version = {}", history_version));
  begin_night(date, tonight);
}

/// A job may be run twice, or again when a late shard has come. That is still one night.
void History::begin_night(const std::string& date, const CampaignSummary& tonight) {
  night_ = number_in(database_.run("SELECT max(night) FROM nights").at(0).at(0));
  bool again = false;
  for (const std::string& token : tonight.tokens) {
    const std::uint64_t earlier = night_of(token);
    again = again || earlier != 0;
    if (earlier == 0 || earlier == night_) continue;
    throw sim::InputError(
        fmt::format("it has these campaigns already, as night {}, and later nights too", earlier))
        .in_file(file_.string());
  }
  if (!again) {
    database_.run("INSERT INTO nights VALUES (?, ?, ?)",
                  {std::to_string(++night_), date, tonight.build});
  }
  for (const std::string& token : tonight.tokens) {
    database_.run("INSERT OR IGNORE INTO campaigns VALUES (?, ?)", {token, std::to_string(night_)});
  }
}

std::uint64_t History::night_of(const std::string& token) {
  const auto rows = database_.run("SELECT night FROM campaigns WHERE token = ?", {token});
  return rows.empty() ? 0 : number_in(rows[0][0]);
}

std::map<std::string, HistoryEntry> History::findings() {
  const std::string tonight = std::to_string(night_);
  std::map<std::string, HistoryEntry> entries;
  for (const auto& row :
       database_.run("SELECT id, status, date, build, first_night, message, scenario"
                     " FROM findings JOIN nights ON nights.night = first_night"
                     " WHERE findings.night >= ? - 1 ORDER BY findings.night",
                     {tonight})) {
    if (!is_finding_id(row[0]) || std::ranges::count(names_of(FindingStatus()), row[1]) == 0) {
      throw sim::InputError("it is damaged: a finding's row makes no sense")
          .in_file(file_.string());
    }
    entries.insert({row[0],
                    {.record = {from_text<FindingStatus>(row[1]), row[2], row[3]},
                     .first_night = number_in(row[4]),
                     .message = row[5],
                     .scenarios = {row[6]}}});
  }
  for (auto& [id, entry] : entries) {
    entry.last_passing_night =
        number_in(database_.run("SELECT max(night) FROM findings WHERE id = ? AND night < ? + 0"
                                " AND status IN ('fixed', 'stale')",
                                {id, tonight})[0][0]);
    for (const auto& row : database_.run(
             "SELECT scenario, accepted_by_id FROM scenarios WHERE id = ? ORDER BY rowid", {id})) {
      if (row[0] != entry.scenarios.front()) entry.scenarios.push_back(row[0]);
      if (row[1] == "1") entry.accepted_by_id.push_back(row[0]);
    }
  }
  return entries;
}

void History::record(const std::string& id, const HistoryEntry& entry, std::uint64_t runs) {
  database_.run("INSERT OR REPLACE INTO findings VALUES (?, ?, ?, ?, ?, ?, ?)",
                {id, std::to_string(night_), std::string(sim::to_text(entry.record.status)),
                 std::to_string(runs), entry.message, entry.scenarios.front(),
                 std::to_string(entry.first_night)});
}

void History::add_scenario(const std::string& id, const std::string& text, bool accepted_by_id) {
  database_.run("INSERT OR IGNORE INTO scenarios VALUES (?, ?, ?, ?)",
                {id, text, std::to_string(night_), accepted_by_id ? "1" : "0"});
}

}  // namespace stalemate::fuzz
