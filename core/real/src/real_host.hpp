#pragma once

#include <memory>
#include <random>
#include <set>

#include "delivery_queue.hpp"
#include "disk.hpp"
#include "stalemate/live/real_runtime.hpp"

namespace stalemate::live {

class RealHost;

/// What the hosts of one runtime share.
struct RealWorld {
  RealRuntime::Options options;
  boost::asio::io_context io{1};
  DeliveryQueue deliveries{io};
  std::mt19937_64 random{std::random_device()()};
  EventNumber requests_delivered = 0;
  std::uint32_t streams_opened = 0;
  /// By address.
  std::vector<std::unique_ptr<RealHost>> hosts;

  RealHost& host(Address address) const { return *hosts.at(static_cast<std::size_t>(address)); }
};

/// The real ports of one process. Nothing listens to its changes or its probes.
class RealHost final : public Ports {
 public:
  RealHost(RealWorld& world, Address address, std::string name);

  const std::string& name() const { return name_; }
  Process* process() const { return process_.get(); }
  void start(const RealRuntime::Boot& boot);
  void crash();

  Address address() const override { return address_; }
  std::uint32_t incarnation() const override { return incarnation_; }
  Instant now() const override { return DeliveryQueue::now(); }
  WallTime wall_time() override;
  TimerId start_timer(Duration delay, Token token) override;
  void cancel_timer(TimerId timer) override { world_.deliveries.cancel(timer); }
  void call(Address to, MessagePtr request, Token token, Origin origin) override;
  void answer(const IncomingCall& call, Answer answer) override;
  StreamId open_stream(Address to, MessagePtr opening) override;
  void send(StreamId stream, MessagePtr message) override { pass_on(stream, std::move(message)); }
  void close_stream(StreamId stream, Error reason) override;
  void write_disk(std::string key, std::optional<std::string> bytes, Token token) override;
  DiskEntries read_disk(std::string_view key_prefix) override;
  void use_file(MessagePtr request, Token token) override;
  std::uint64_t random(std::string_view site, std::string_view entity) override;
  void publish(const Change& /*change*/) override {}
  void note_recovery(const RecordType& /*type*/,
                     std::span<const void* const> /*records*/) override {}
  bool takes(const RarePath& /*path*/) override { return false; }
  void reach(const Probe& /*probe*/) override {}
  bool tracing() const override { return world_.options.log != nullptr; }
  void note_read(const RecordType& /*type*/, const void* /*record*/) override {}
  void log(std::string text, const RecordType* type, const void* record) override;

 private:
  /// A delivery that does `work` in the process, unless that incarnation has ended by then.
  DeliveryQueue::Delivery within(std::uint32_t incarnation, std::function<void(Process&)> work);
  void pass_on(StreamId from, Answer input);
  void on_opening(StreamId stream, Address opener, const Message& opening);
  void on_input(StreamId stream, Answer input);

  RealWorld& world_;
  Address address_;
  std::string name_;
  Disk disk_;
  std::uint32_t incarnation_ = 0;
  /// The other end's host, for each stream that is open here.
  std::map<StreamId, Address> peers_;
  std::unique_ptr<Process> process_;
  std::shared_ptr<void> program_;
};

}  // namespace stalemate::live
