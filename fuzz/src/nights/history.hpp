#pragma once

#include <map>

#include "nights/database.hpp"
#include "stalemate/fuzz/storage/summary.hpp"

namespace stalemate::fuzz {

/// A finding as the nights so far leave it.
struct HistoryEntry {
  FindingRecord record;
  std::uint64_t first_night = 0;
  /// The last night on which all its scenarios passed, or zero.
  std::uint64_t last_passing_night = 0;
  std::string message;
  /// The texts of its scenarios and variants from all nights, the latest scenario first.
  std::vector<std::string> scenarios;
  /// Those that an acceptance with no scenarios of its own covers.
  std::vector<std::string> accepted_by_id;
};

/// The SQLite file of nights, opened to add one. Nothing is changed unless commit() is called.
class History {
 public:
  /// Reporting the latest night again replaces it. Throws InputError for a damaged history, and for
  /// a night that later ones have followed.
  History(const std::filesystem::path& file, const std::string& date,
          const CampaignSummary& tonight);

  std::uint64_t night() const { return night_; }
  /// Zero for a campaign that it does not have.
  std::uint64_t night_of(const std::string& token);
  /// As of the night before. One that only an earlier report of this night had is new.
  std::map<std::string, HistoryEntry> findings();

  void record(const std::string& id, const HistoryEntry& entry, std::uint64_t runs);
  void add_scenario(const std::string& id, const std::string& text, bool accepted_by_id);
  void commit() { database_.run("COMMIT"); }

 private:
  void begin_night(const std::string& date, const CampaignSummary& tonight);

  std::filesystem::path file_;
  Database database_;
  std::uint64_t night_ = 0;
};

}  // namespace stalemate::fuzz
