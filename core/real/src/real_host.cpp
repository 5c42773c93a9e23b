#include "real_host.hpp"

#include <charconv>

namespace stalemate::live {
namespace {

/// Kept on the disk, since fencing tokens rely on it to rise even when the whole program restarts.
/// No component's key starts with a zero byte.
constexpr std::string_view incarnation_key("\0incarnation", 12);

/// A stream's two ends have the IDs 2n and 2n + 1.
StreamId other_end(StreamId stream) {
  return StreamId{static_cast<std::uint32_t>(stream) ^ 1U};
}

}  // namespace

RealHost::RealHost(RealWorld& world, Address address, std::string name)
    : world_(world),
      address_(address),
      name_(std::move(name)),
      disk_(world.options.disks.empty() ? "" : world.options.disks / name_) {
  for (const auto& [key, count] : disk_.read(incarnation_key)) {
    std::from_chars(count.data(), count.data() + count.size(), incarnation_);
  }
}

void RealHost::start(const RealRuntime::Boot& boot) {
  crash();
  disk_.write(std::string(incarnation_key), std::to_string(++incarnation_));
  process_ = std::make_unique<Process>(*this);
  world_.deliveries.post(within(incarnation_, [](Process&) {}));
  program_ = boot(*process_);
}

void RealHost::crash() {
  if (process_) process_->shut_down();
  program_.reset();
  process_.reset();
  while (!peers_.empty())
    close_stream(peers_.begin()->first, {Code::interrupted, "connection reset"});
}

DeliveryQueue::Delivery RealHost::within(std::uint32_t incarnation,
                                         std::function<void(Process&)> work) {
  return [this, incarnation, work = std::move(work)] {
    if (!process_ || incarnation_ != incarnation) return;
    work(*process_);
    process_->run_ready();
  };
}

WallTime RealHost::wall_time() {
  return std::chrono::time_point_cast<Duration>(std::chrono::system_clock::now());
}

TimerId RealHost::start_timer(Duration delay, Token token) {
  return world_.deliveries.post_after(
      delay, within(incarnation_, [token](Process& process) { process.on_timer(token); }));
}

void RealHost::call(Address to, MessagePtr request, Token token, Origin origin) {
  IncomingCall call{std::move(request), address_, incarnation_, token, 0, origin};
  world_.deliveries.post(
      [&world = world_, &server = world_.host(to), call = std::move(call)]() mutable {
        if (!server.process_) return;
        call.delivery = ++world.requests_delivered;
        if (call.origin.process == Address::nobody) call.origin = {call.caller, call.delivery};
        server.process_->on_request(std::move(call));
        server.process_->run_ready();
      });
}

void RealHost::answer(const IncomingCall& call, Answer answer) {
  world_.deliveries.post(
      world_.host(call.caller)
          .within(call.caller_incarnation,
                  [token = call.token, answer = std::move(answer)](Process& process) mutable {
                    process.on_answer(token, std::move(answer));
                  }));
}

StreamId RealHost::open_stream(Address to, MessagePtr opening) {
  const StreamId stream{2 * world_.streams_opened++};
  world_.deliveries.post(
      [&acceptor = world_.host(to), stream, opener = address_, opening = std::move(opening)] {
        acceptor.on_opening(other_end(stream), opener, *opening);
      });
  peers_.emplace(stream, to);
  return stream;
}

void RealHost::on_opening(StreamId stream, Address opener, const Message& opening) {
  peers_.emplace(stream, opener);
  if (!process_) {
    close_stream(stream, {Code::unavailable, "connection refused"});
    return;
  }
  process_->on_stream_opened(stream, opening);
  process_->run_ready();
}

void RealHost::pass_on(StreamId from, Answer input) {
  const auto peer = peers_.find(from);
  if (peer == peers_.end()) return;
  world_.deliveries.post([&target = world_.host(peer->second), from, input = std::move(input)] {
    target.on_input(other_end(from), input);
  });
}

void RealHost::close_stream(StreamId stream, Error reason) {
  pass_on(stream, std::move(reason));
  peers_.erase(stream);
}

void RealHost::on_input(StreamId stream, Answer input) {
  if (!peers_.contains(stream)) return;
  if (!input) peers_.erase(stream);
  process_->on_stream_input(stream, std::move(input));
  process_->run_ready();
}

void RealHost::write_disk(std::string key, std::optional<std::string> bytes, Token token) {
  world_.deliveries.post(within(incarnation_, [this, token, key = std::move(key),
                                               bytes = std::move(bytes)](Process& process) {
    disk_.write(key, bytes);
    process.on_timer(token);
  }));
}

void RealHost::use_file(MessagePtr request, Token token) {
  world_.deliveries.post(
      within(incarnation_, [this, token, request = std::move(request)](Process& process) {
        process.on_answer(token, disk_.perform(*request->as<FileRequest>()));
      }));
}

DiskEntries RealHost::read_disk(std::string_view key_prefix) {
  DiskEntries entries = disk_.read(key_prefix);
  std::erase_if(entries, [](const auto& entry) { return entry.first == incarnation_key; });
  return entries;
}

std::uint64_t RealHost::random(std::string_view /*site*/, std::string_view /*entity*/) {
  return world_.random();
}

void RealHost::log(std::string text, const RecordType* /*type*/, const void* /*record*/) {
  world_.options.log(name_, text);
}

}  // namespace stalemate::live
