#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "stalemate/runtime/change.hpp"
#include "stalemate/runtime/ids.hpp"
#include "stalemate/runtime/message.hpp"
#include "stalemate/runtime/time.hpp"

namespace stalemate {

/// A request that has arrived, and all that is needed to answer it.
struct IncomingCall {
  MessagePtr request;
  Address caller = Address::nobody;
  std::uint32_t caller_incarnation = 0;
  Token token;
  EventNumber delivery = 0;
  Origin origin;
};

using DiskEntries = std::vector<std::pair<std::string, std::string>>;

/// All that a process can do to the outside. A runtime implements this once for each process, and
/// calls back into the Process, though never from inside one of these functions. Components use
/// Process, which wraps the ports as awaitables.
class Ports {
 public:
  virtual ~Ports() = default;

  virtual Address address() const = 0;
  /// Rises with each start of the process.
  virtual std::uint32_t incarnation() const = 0;

  virtual Instant now() const = 0;
  virtual WallTime wall_time() = 0;
  /// Ends in Process::on_timer.
  virtual TimerId start_timer(Duration delay, Token token) = 0;
  virtual void cancel_timer(TimerId timer) = 0;

  /// Ends in Process::on_answer, unless the request or its answer is lost.
  virtual void call(Address to, MessagePtr request, Token token, Origin origin) = 0;
  virtual void answer(const IncomingCall& call, Answer answer) = 0;

  /// A stream is two-way. While it is unbroken it neither loses nor reorders.
  virtual StreamId open_stream(Address to, MessagePtr opening) = 0;
  virtual void send(StreamId stream, MessagePtr message) = 0;
  virtual void close_stream(StreamId stream, Error reason) = 0;

  /// Writes become durable in order, each ending in Process::on_timer. No bytes means erase.
  virtual void write_disk(std::string key, std::optional<std::string> bytes, Token token) = 0;
  virtual DiskEntries read_disk(std::string_view key_prefix) = 0;
  /// `request` holds a FileRequest. Ends in Process::on_answer, in order with those writes.
  virtual void use_file(MessagePtr request, Token token) = 0;

  /// Successive draws for one site and entity do not depend on any other draws.
  virtual std::uint64_t random(std::string_view site, std::string_view entity) = 0;

  virtual void publish(const Change& change) = 0;
  virtual void note_recovery(const RecordType& type, std::span<const void* const> records) = 0;
  virtual bool takes(const RarePath& path) = 0;
  virtual void reach(const Probe& probe) = 0;
  /// Whether anyone listens to the next two. It is fixed for the life of the process.
  virtual bool tracing() const = 0;
  virtual void note_read(const RecordType& type, const void* record) = 0;
  /// `type` and `record` say what the line is about, or are null.
  virtual void log(std::string text, const RecordType* type, const void* record) = 0;
};

}  // namespace stalemate
