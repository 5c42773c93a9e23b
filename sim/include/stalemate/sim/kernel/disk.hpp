#pragma once

// The simulated disk of one process. This is its fault model.
//
// With no fault on:
// - Operations complete in the order in which they were started. A sync, a rename and a removal
//   take 1 to 8 ms, and any other takes 200 us.
// - A read sees every edit that has completed, whether or not it has been synced.
// - A file and its edits are durable once a sync of that file has completed.
// - A rename and a removal are atomic, and durable once they complete. A rename syncs no bytes.
// - write_disk and erase_disk are atomic, and durable once they complete.
//
// At a crash, an operation that has not completed is lost whole. The unsynced edits of each file
// meet one of these fates, which the step or else the seed chooses:
// - lost: none reaches the device. A file that was never synced is gone.
// - torn: those before some edit do, and that one stops at any byte. No sector is atomic, and the
//   file may have its new size with zeros in place of the rest.
// - scrambled: each is lost, torn or kept by itself, so a later one may lie beyond a hole.
// - kept: all do.
// - cached: only the process died. Its successor reads them, and they are still not durable.
//
// While a fault is on:
// - An operation may be slow, and holds up those behind it.
// - An operation may end in an I/O error. A write may then have been done in part, and any other
//   whole or not at all. A failed sync may drop the edits, as Linux does: reads still see them, and
//   the next sync succeeds without writing them.
// - A full disk refuses an edit that needs more room, and does none of it.
// - write_disk and erase_disk cannot report an error. They are tried again until they succeed, and
//   hold up what is behind them.
//
// Only in a world that allows corruption, stored bytes may go bad with no error: a bit flips, a
// stretch reads as zeros, or the tail is cut off. That happens once to a file, until a new file has
// taken its place.
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "stalemate/sim/kernel/disk_file.hpp"

namespace stalemate::sim {

/// What a fault sees of an operation. write_disk counts as a write, and erase_disk as a removal.
struct DiskAccess {
  FileOp op = FileOp::read;
  std::string_view file;
  /// How many more bytes the disk would hold afterwards. It is zero while the operation starts.
  std::uint64_t growth = 0;
};

class DiskInterceptor {
 public:
  virtual ~DiskInterceptor() = default;

  /// Asked as an operation starts, for the extra time that it takes.
  virtual Duration delay(const DiskAccess& /*access*/) { return 0s; }
  /// Asked as it completes. After an error that is not definite, some of it may have been done.
  virtual std::optional<Error> refuse(const DiskAccess& /*access*/) { return std::nullopt; }
};

class Disk {
 public:
  using Files = std::map<std::string, DiskFile, std::less<>>;

  Disk(Simulation& simulation, Host& host) : simulation_(simulation), host_(host) {}

  // For the ports.
  void replace(std::string file, std::optional<std::string> bytes, Token token);
  void submit(MessagePtr request, Token token);
  DiskEntries read(std::string_view prefix) const;
  /// Completes the oldest operation, and tells the process.
  void finish_next();

  // For faults.
  void add(DiskInterceptor& interceptor) { interceptors_.push_back(&interceptor); }
  /// What it has held up then completes with no further delay.
  void remove(DiskInterceptor& interceptor);
  void crash(std::optional<Unsynced> fate);
  void wipe();
  /// How often it has been replaced by an empty one.
  int wipes() const { return wipes_; }
  Files& files() { return files_; }
  std::uint64_t bytes_used() const;
  /// The next of this disk's own draws for that purpose.
  std::uint64_t draw(std::string_view site);

 private:
  struct Operation {
    /// Null for write_disk and erase_disk, which have the next two in its place.
    MessagePtr request;
    std::string file;
    std::optional<std::string> bytes;
    Token token;
    /// When it would complete with no fault, and with the faults.
    Instant usually_due;
    Instant due;
    TimerId event;
    std::vector<std::pair<const DiskInterceptor*, Duration>> delays;

    DiskAccess access() const;
  };

  void start(Operation operation, Duration latency);
  void schedule(Operation& operation, Instant due);
  std::optional<Error> refusal_of(const Operation& operation);
  Answer perform(const FileRequest& request);
  void perform_in_part(FileRequest request);
  const std::string* bytes_of(std::string_view file) const;

  Simulation& simulation_;
  Host& host_;
  Files files_;
  std::deque<Operation> queue_;
  std::vector<DiskInterceptor*> interceptors_;
  int wipes_ = 0;
};

/// A file's name for a person to read, whatever bytes it has.
std::string file_name_text(std::string_view file);

}  // namespace stalemate::sim
