#pragma once

#include <string>
#include <vector>

#include <stalemate/ports.hpp>

namespace primary {

inline constexpr stalemate::Probe torn_tail{"torn-tail", "A log ended in part of a record."};

/// A record is a list of fields, each of any bytes.
using LogRecord = std::vector<std::string>;

/// Records in one file, each with a checksum. Use it from one task at a time.
class WriteAheadLog {
 public:
  explicit WriteAheadLog(stalemate::Process& process) : process_(process) {}

  /// All up to the first that a crash has torn. They may be only in the machine's cache.
  stalemate::Task<stalemate::Result<std::vector<LogRecord>>> read();
  /// Replaces the whole log at once, and durably.
  stalemate::Task<stalemate::Status> rewrite(std::vector<LogRecord> records);

  /// Until a rewrite, and again after any error, the file may end in part of a record or have a
  /// hole that no sync will fill. Whatever was appended then would be out of reach.
  bool can_append() const { return is_sound_; }
  stalemate::Task<stalemate::Status> append(LogRecord record);
  stalemate::Task<stalemate::Status> sync();
  std::size_t appends_since_rewrite() const { return appends_; }

 private:
  stalemate::Process& process_;
  bool is_sound_ = false;
  std::size_t appends_ = 0;
};

}  // namespace primary
