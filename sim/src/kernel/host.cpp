#include "stalemate/sim/kernel/host.hpp"

#include "stalemate/sim/kernel/disk.hpp"
#include "stalemate/sim/kernel/simulation.hpp"

namespace stalemate::sim {
namespace {

/// What every wall clock reads when the script starts: the first instant of 2026.
constexpr WallTime wall_epoch{1'767'225'600s};

}  // namespace

Host::Host(Simulation& simulation, Address address, std::string name, bool reliable_links)
    : simulation_(simulation),
      address_(address),
      name_hash_(hash_text(name)),
      reliable_links_(reliable_links),
      name_(std::move(name)) {}

Host::~Host() {
  destroy_process();
}

void Host::destroy_process() {
  if (process_) process_->shut_down();
  program_.reset();
  process_.reset();
}

void Host::crash(std::optional<Unsynced> fate) {
  if (disk_) disk_->crash(fate);
  if (crashes_++ > 0) return;
  destroy_process();
  // Requests carry no incarnation, so those that a pause held would reach the successor.
  EventQueue& queue = simulation_.queue();
  std::erase_if(held_, [&](EventQueue::Slot slot) {
    if (queue[slot].kind != EventKind::request) return false;
    queue.release(slot);
    return true;
  });
  simulation_.network().on_crash(address_);
}

void Host::restart() {
  if (--crashes_ > 0) return;
  ++incarnation_;
  process_ = std::make_unique<Process>(*this);
  simulation_.set_running(process_.get());
  if (boot_) program_ = boot_(*process_);
  simulation_.set_running(nullptr);
  // The first tasks run in an event of their own, so that a pause holds them back too.
  schedule(0s, EventKind::timer, {});
}

void Host::resume() {
  if (--pauses_ > 0) return;
  for (const auto event : std::exchange(held_, {})) simulation_.queue().restore(event);
}

Instant Host::now() const {
  return simulation_.now();
}

WallTime Host::wall_time() {
  ++wall_clock_reads_;
  return peek_wall_time();
}

WallTime Host::peek_wall_time() const {
  return wall_epoch + now().time_since_epoch() + clock_offset_;
}

TimerId Host::schedule(Duration delay, EventKind kind, Token token) {
  const TimerId id = simulation_.schedule(now() + delay, kind, address_, address_);
  Event& event = simulation_.queue()[id.slot];
  event.incarnation = incarnation_;
  event.token = token;
  return id;
}

[[gnu::flatten]] TimerId Host::start_timer(Duration delay, Token token) {
  return schedule(delay, EventKind::timer, token);
}

[[gnu::flatten]] void Host::cancel_timer(TimerId timer) {
  simulation_.queue().cancel(timer);
}

void Host::call(Address to, MessagePtr request, Token token, Origin origin) {
  simulation_.network().call(*this, to, request, token, origin);
}

void Host::answer(const IncomingCall& call, Answer answer) {
  simulation_.network().answer(address_, call, std::move(answer));
}

StreamId Host::open_stream(Address to, MessagePtr opening) {
  return simulation_.network().open(*this, to, std::move(opening));
}

void Host::send(StreamId stream, MessagePtr message) {
  simulation_.network().send(stream, std::move(message));
}

void Host::close_stream(StreamId stream, Error reason) {
  simulation_.network().send(stream, std::move(reason));
}

Disk& Host::disk() {
  if (!disk_) disk_ = std::make_unique<Disk>(simulation_, *this);
  return *disk_;
}

void Host::wipe_disk() {
  disk().wipe();
}

void Host::write_disk(std::string key, std::optional<std::string> bytes, Token token) {
  disk().replace(std::move(key), std::move(bytes), token);
}

DiskEntries Host::read_disk(std::string_view key_prefix) {
  return disk_ ? disk_->read(key_prefix) : DiskEntries();
}

void Host::use_file(MessagePtr request, Token token) {
  has_used_files_ = true;
  disk().submit(std::move(request), token);
}

std::uint64_t Host::random(std::string_view site, std::string_view entity) {
  return simulation_.draws().next(mix(mix(name_hash_, site), entity));
}

void Host::publish(const Change& change) {
  simulation_.publish(change);
}

void Host::note_recovery(const RecordType& type, std::span<const void* const> records) {
  simulation_.feed().publish(Recovery{address_, &type, records});
}

bool Host::takes(const RarePath& path) {
  return process_ && !process_->closed() && simulation_.rare_paths().offer(address_, path);
}

void Host::reach(const Probe& probe) {
  simulation_.reach(probe);
}

bool Host::tracing() const {
  return simulation_.tracing();
}

void Host::note_read(const RecordType& type, const void* record) {
  simulation_.note({.kind = TraceNote::Kind::read,
                    .table = std::string(type.table),
                    .key = type.key_text(record),
                    .text = type.describe(record),
                    .source_table = std::string(type.source_table)});
}

void Host::log(std::string text, const RecordType* type, const void* record) {
  simulation_.note({.table = type != nullptr ? std::string(type->table) : "",
                    .key = type != nullptr ? type->key_text(record) : "",
                    .text = std::move(text)});
}

}  // namespace stalemate::sim
