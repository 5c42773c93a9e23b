#include "stalemate/sim/kernel/disk.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include <fmt/format.h>

#include "kernel/host_strike.hpp"
#include "stalemate/sim/kernel/simulation.hpp"

namespace stalemate::sim {
namespace {

constexpr Duration disk_latency = 200us;
constexpr Duration quickest_sync = 1ms;
constexpr Duration slowest_sync = 8ms;
constexpr Duration disk_retry_pause = 500ms;

/// What the seed chooses from.
constexpr std::array usual_fates{Unsynced::lost, Unsynced::lost,      Unsynced::lost,
                                 Unsynced::torn, Unsynced::torn,      Unsynced::scrambled,
                                 Unsynced::kept, Unsynced::scrambled, Unsynced::cached};

std::string start_text(const FileRequest& request) {
  const std::string file = file_name_text(request.file);
  const std::size_t size = request.bytes.size();
  switch (request.op) {
    case FileOp::append:
      return fmt::format("appends {} bytes to {}", size, file);
    case FileOp::write:
      return fmt::format("writes {} bytes to {}, at {}", size, file, request.offset);
    case FileOp::truncate:
      return fmt::format("truncates {} to {} bytes", file, request.offset);
    case FileOp::rename:
      return fmt::format("renames {} to {}", file, file_name_text(request.bytes));
    default:
      return fmt::format("starts to {} {}", to_text(request.op), file);
  }
}

}  // namespace

std::string file_name_text(std::string_view file) {
  std::string text = "'";
  for (const char byte : file) {
    const auto code = static_cast<unsigned char>(byte);
    text += code < ' ' ? fmt::format("\\x{:02x}", code) : std::string(1, byte);
  }
  return text + "'";
}

DiskAccess Disk::Operation::access() const {
  if (!request) return {bytes ? FileOp::write : FileOp::remove, file};
  return {request->as<FileRequest>()->op, request->as<FileRequest>()->file};
}

void Disk::replace(std::string file, std::optional<std::string> bytes, Token token) {
  start({nullptr, std::move(file), std::move(bytes), token}, disk_latency);
}

void Disk::submit(MessagePtr request, Token token) {
  const FileRequest& asked = *request->as<FileRequest>();
  if (simulation_.tracing()) simulation_.note({.text = start_text(asked)});
  const Duration latency = asked.edits() || asked.op == FileOp::read
                               ? disk_latency
                               : duration_between(draw("sync"), quickest_sync, slowest_sync);
  start({.request = std::move(request), .token = token}, latency);
}

void Disk::start(Operation operation, Duration latency) {
  Instant due = operation.usually_due = simulation_.now() + latency;
  for (DiskInterceptor* interceptor : interceptors_) {
    const Duration delay = interceptor->delay(operation.access());
    if (delay > 0s) operation.delays.emplace_back(interceptor, delay);
    due += delay;
  }
  schedule(operation, queue_.empty() ? due : std::max(due, queue_.back().due));
  queue_.push_back(std::move(operation));
}

void Disk::schedule(Operation& operation, Instant due) {
  EventQueue& events = simulation_.queue();
  if (operation.event) events.cancel(operation.event);
  operation.due = due;
  operation.event = host_.schedule(due - simulation_.now(), EventKind::disk, operation.token);
  events[operation.event.slot].message = operation.request;
}

void Disk::remove(DiskInterceptor& interceptor) {
  std::erase(interceptors_, &interceptor);
  Instant earliest = simulation_.now();
  for (Operation& operation : queue_) {
    // A pause may be holding the event of one that is due.
    if (operation.due <= simulation_.now()) continue;
    Instant due = operation.usually_due;
    std::erase_if(operation.delays, [&](const auto& delay) { return delay.first == &interceptor; });
    for (const auto& [cause, delay] : operation.delays) due += delay;
    earliest = std::max(earliest, due);
    schedule(operation, earliest);
  }
}

const std::string* Disk::bytes_of(std::string_view file) const {
  const auto found = files_.find(file);
  return found != files_.end() ? &found->second.bytes() : nullptr;
}

std::optional<Error> Disk::refusal_of(const Operation& operation) {
  if (interceptors_.empty()) return std::nullopt;
  DiskAccess access = operation.access();
  const std::string* present = bytes_of(access.file);
  const std::uint64_t size = present != nullptr ? present->size() : 0;
  // A file that replaces another needs room beside it.
  if (operation.bytes) access.growth = operation.bytes->size();
  if (operation.request && operation.request->as<FileRequest>()->edits()) {
    access.growth = std::max(size, operation.request->as<FileRequest>()->size_after(size)) - size;
  }
  for (DiskInterceptor* interceptor : interceptors_) {
    if (std::optional<Error> error = interceptor->refuse(access)) return error;
  }
  return std::nullopt;
}

void Disk::finish_next() {
  Operation operation = std::move(queue_.front());
  queue_.pop_front();
  Process& process = *host_.process();
  if (operation.request) {
    const FileRequest& request = *operation.request->as<FileRequest>();
    const Status possible = request.check(bytes_of(request.file));
    const std::optional<Error> error = possible ? refusal_of(operation) : possible.error();
    if (error && !error->definite()) perform_in_part(request);
    process.on_answer(operation.token, error ? Answer(*error) : perform(request));
  } else if (refusal_of(operation)) {
    queue_.push_front(std::move(operation));
    const Instant retry = simulation_.now() + disk_retry_pause;
    for (Operation& waiting : queue_) schedule(waiting, std::max(waiting.due, retry));
  } else {
    if (operation.bytes) {
      files_.insert_or_assign(std::move(operation.file), DiskFile(std::move(*operation.bytes)));
    } else {
      files_.erase(operation.file);
    }
    process.on_timer(operation.token);
  }
}

Answer Disk::perform(const FileRequest& request) {
  if (request.op == FileOp::read) return box(*bytes_of(request.file));
  if (request.edits()) {
    files_[request.file].edit(request);
  } else if (request.op == FileOp::sync) {
    files_.at(request.file).sync();
  } else if (request.op == FileOp::rename) {
    DiskFile moved = std::move(files_.extract(request.file).mapped());
    moved.keep_name();
    files_.insert_or_assign(request.bytes, std::move(moved));
  } else {
    files_.erase(request.file);
  }
  return MessagePtr();
}

void Disk::perform_in_part(FileRequest request) {
  const std::uint64_t luck = draw("error");
  if (request.op == FileOp::write || request.op == FileOp::append) {
    request.bytes.resize(luck % (request.bytes.size() + 1));
  } else if (request.op == FileOp::sync && luck % 3 != 0) {
    files_.at(request.file).forget_unsynced();
    if (simulation_.tracing()) {
      simulation_.note({.text = fmt::format("will never get its unsynced edits of {} onto the disk",
                                            file_name_text(request.file))});
    }
    return;
  } else if (mix(luck, "done") % 2 == 0) {
    return;
  }
  std::ignore = perform(request);
}

DiskEntries Disk::read(std::string_view prefix) const {
  DiskEntries entries;
  for (auto file = files_.lower_bound(prefix);
       file != files_.end() && file->first.starts_with(prefix); ++file) {
    entries.emplace_back(file->first, file->second.bytes());
  }
  return entries;
}

void Disk::crash(std::optional<Unsynced> fate) {
  for (const Operation& operation : queue_) simulation_.queue().cancel(operation.event);
  queue_.clear();
  for (auto next = files_.begin(); next != files_.end();) {
    auto& [name, file] = *next;
    bool remains = true;
    if (file.is_dirty()) {
      // Keyed by what is at stake, so that taking an earlier crash out of a plan changes nothing.
      const std::uint64_t luck =
          simulation_.draws().fixed(mix(mix(host_.name_hash(), name), file.bytes()));
      const Unsynced met = fate.value_or(usual_fates.at(mix(luck, "fate") % usual_fates.size()));
      const std::size_t size = file.bytes().size();
      remains = file.lose_power(met, luck);
      if (simulation_.tracing()) {
        const std::string after =
            remains ? fmt::format("now has {}", file.bytes().size()) : "is gone";
        note_host_strike(
            simulation_, host_.address(),
            fmt::format("its unsynced edits of {}, which are {}: the file had {} bytes, and {}",
                        file_name_text(name), stalemate::to_text(met), size, after));
      }
    }
    next = remains ? std::next(next) : files_.erase(next);
  }
}

void Disk::wipe() {
  files_.clear();
  ++wipes_;
}

std::uint64_t Disk::bytes_used() const {
  std::uint64_t used = 0;
  for (const auto& [name, file] : files_) used += file.bytes().size();
  return used;
}

std::uint64_t Disk::draw(std::string_view site) {
  return simulation_.draws().next(mix(mix(host_.name_hash(), "disk"), site));
}

}  // namespace stalemate::sim
