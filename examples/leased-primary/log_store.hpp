#pragma once

// The process that makes the primary's writes durable, and fences off former primaries.
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include <stalemate/ports.hpp>

#include "lease.hpp"
#include "write_ahead_log.hpp"

namespace primary {

inline constexpr stalemate::Probe write_fenced{"write-fenced",
                                               "The store refused a former primary."};
inline constexpr stalemate::RarePath compacts_early{
    "compacts-early", "The store rewrites a log that is still short."};

/// The last write to one key. The entry with no key records the newest epoch that has opened.
struct Entry {
  static constexpr std::string_view table = "entries";
  std::string key;
  /// Nothing, if the key has been erased.
  std::optional<std::string> value;
  /// The client's number for the write. These rise, so a repeated or overtaken one is recognised.
  std::uint64_t request = 0;
  Epoch epoch = 0;

  bool operator==(const Entry&) const = default;
  std::string key_text() const { return key.empty() ? "(fence)" : key; }
  std::string describe() const;
};

using Entries = std::map<std::string, Entry>;

/// Shuts out every earlier epoch, and then reads all that is durable.
struct Open {
  using Reply = Entries;
  Epoch epoch = 0;
  static stalemate::Subject subject() { return {"open", "Log", {}, {}, true}; }
};

struct Append {
  using Reply = stalemate::Done;
  Entry entry;
  stalemate::Subject subject() const { return {"append", "Log", {}, entry.key, true}; }
};

class LogStore {
 public:
  struct Config {
    /// Version 1 logs an erasure as an empty value, so it can store none. Version 2 can.
    int version = 2;
    // Each of these puts a mistake back.
    bool answers_before_sync = false;
    bool skips_fencing = false;
    bool misreads_old_erasures = false;
  };

  LogStore(stalemate::Process& process, Config config);

 private:
  stalemate::Task<> recover();
  stalemate::Task<stalemate::Result<Entries>> open(Open request);
  stalemate::Task<stalemate::Status> append(Append request);
  /// The caller holds the lock.
  stalemate::Task<stalemate::Status> commit(Entry entry);
  stalemate::Task<stalemate::Status> compact();
  stalemate::Task<> sync_in_background();
  LogRecord to_record(const Entry& entry) const;
  Entry from_record(const LogRecord& record) const;

  stalemate::Process& process_;
  Config config_;
  WriteAheadLog log_;
  /// Only what is durable.
  Entries entries_;
  stalemate::Mutex mutex_;
};

}  // namespace primary
