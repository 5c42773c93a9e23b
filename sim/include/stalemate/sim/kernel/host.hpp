#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>

#include "stalemate/runtime/process.hpp"
#include "stalemate/sim/kernel/event_queue.hpp"

namespace stalemate::sim {

class Disk;
class Simulation;

/// What a crash does to the edits that were not synced. disk.hpp has the fault model.
enum class Unsynced : std::uint8_t { lost, torn, scrambled, kept, cached };

constexpr auto names_of(Unsynced /*fate*/) {
  return std::to_array<std::string_view>({"lost", "torn", "scrambled", "kept", "cached"});
}

/// Builds a process's components, afresh at each start. The result lives until the next crash.
using Boot = std::function<std::shared_ptr<void>(Process&)>;

/// The simulated ports of one process, and what outlives it: its disk and its clock.
///
/// Fault model: a crash closes the ports and then destroys every frame. The disk has a model
/// of its own. A pause holds back every event and delivers them late, in order.
class Host final : public Ports {
 public:
  Host(Simulation& simulation, Address address, std::string name, bool reliable_links);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host() override;

  const std::string& name() const { return name_; }
  std::uint64_t name_hash() const { return name_hash_; }
  /// No network fault touches this process: it stands for something on its clients' own machine.
  bool reliable_links() const { return reliable_links_; }

  void set_boot(Boot boot) { boot_ = std::move(boot); }
  /// Null while the process is down.
  Process* process() const { return process_.get(); }
  /// What the boot function returned; null while the process is down, or if `live` replaces it.
  template <class Program>
  Program* program() const {
    return static_cast<Program*>(program_.get());
  }

  /// Which version its boot function is to build. Empty for a process that declares none.
  const std::string& version() const { return version_; }
  void set_version(std::string version) { version_ = std::move(version); }

  // Faults may overlap, so each pair nests. A new host is down once.
  /// Without `fate`, the seed chooses one for each file.
  void crash(std::optional<Unsynced> fate = std::nullopt);
  void restart();
  void pause() { ++pauses_; }
  void resume();
  bool paused() const { return pauses_ > 0; }
  void hold(EventQueue::Slot event) { held_.push_back(event); }

  void shift_clock(Duration offset) { clock_offset_ += offset; }
  /// As wall_time(), but it does not count as a read.
  WallTime peek_wall_time() const;
  std::uint64_t wall_clock_reads() const { return wall_clock_reads_; }
  Disk& disk();
  /// Whether it has ever used a file in another way than by write_disk and its like.
  bool has_used_files() const { return has_used_files_; }
  /// The process must be down.
  void wipe_disk();
  /// Ends the process without telling anyone, for when the whole run is over.
  void destroy_process();

  Address address() const override { return address_; }
  std::uint32_t incarnation() const override { return incarnation_; }
  Instant now() const override;
  WallTime wall_time() override;
  TimerId start_timer(Duration delay, Token token) override;
  void cancel_timer(TimerId timer) override;
  void call(Address to, MessagePtr request, Token token, Origin origin) override;
  void answer(const IncomingCall& call, Answer answer) override;
  StreamId open_stream(Address to, MessagePtr opening) override;
  void send(StreamId stream, MessagePtr message) override;
  void close_stream(StreamId stream, Error reason) override;
  void write_disk(std::string key, std::optional<std::string> bytes, Token token) override;
  DiskEntries read_disk(std::string_view key_prefix) override;
  void use_file(MessagePtr request, Token token) override;
  std::uint64_t random(std::string_view site, std::string_view entity) override;
  void publish(const Change& change) override;
  void note_recovery(const RecordType& type, std::span<const void* const> records) override;
  bool takes(const RarePath& path) override;
  void reach(const Probe& probe) override;
  bool tracing() const override;
  void note_read(const RecordType& type, const void* record) override;
  void log(std::string text, const RecordType* type, const void* record) override;

 private:
  friend class Disk;

  TimerId schedule(Duration delay, EventKind kind, Token token);

  // What every event needs comes first, and shares a cache line.
  Simulation& simulation_;
  Address address_;
  std::uint32_t incarnation_ = 0;
  std::unique_ptr<Process> process_;
  std::uint64_t name_hash_;
  int pauses_ = 0;
  bool reliable_links_;

  std::string name_;
  Boot boot_;
  std::shared_ptr<void> program_;
  int crashes_ = 1;
  std::vector<EventQueue::Slot> held_;
  Duration clock_offset_{};
  std::uint64_t wall_clock_reads_ = 0;
  std::string version_;
  /// Null until it is first used, since most processes never do.
  std::unique_ptr<Disk> disk_;
  bool has_used_files_ = false;
};

}  // namespace stalemate::sim
