#pragma once

#include <memory>
#include <vector>

#include "stalemate/sim/kernel/call_log.hpp"
#include "stalemate/sim/kernel/draws.hpp"
#include "stalemate/sim/kernel/event_queue.hpp"
#include "stalemate/sim/kernel/feed.hpp"
#include "stalemate/sim/kernel/host.hpp"
#include "stalemate/sim/kernel/network.hpp"
#include "stalemate/sim/kernel/rare_paths.hpp"
#include "stalemate/sim/kernel/trace.hpp"

namespace stalemate::sim {

/// The event loop: a clock, hosts, and the network between them. It holds all of a run's state.
class Simulation {
 public:
  /// `trace`, if given, is filled in as the run goes.
  explicit Simulation(std::uint64_t seed, Instant start = {}, Trace* trace = nullptr);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  /// Addresses count from 0. The host is down until its first restart().
  Host& add_host(std::string name, bool reliable_links = false);
  Host& host(Address address) const { return *hosts_[static_cast<std::size_t>(address)]; }
  void destroy_processes();

  Instant now() const { return now_; }
  EventQueue& queue() { return queue_; }
  Network& network() { return network_; }
  Feed& feed() { return feed_; }
  Draws& draws() { return draws_; }
  CallLog& calls() { return calls_; }
  RarePaths& rare_paths() { return rare_paths_; }

  /// Runs the next event, if it is due by `limit`. Otherwise moves the clock there.
  bool step(Instant limit);
  /// Runs `action` now, as an event of the first host's.
  void act(const std::function<void()>& action);
  TimerId at(Instant time, std::function<void()> action);
  /// Calls `halt` when the event of that number is about to happen. There is one breakpoint.
  void break_at(EventNumber event, std::function<void()> halt);

  EventNumber events() const { return events_; }
  /// How many changes processes have published.
  std::uint64_t changes() const { return changes_; }
  /// Covers every event and change so far. The seed itself is no part of it.
  std::uint64_t trace_hash() const { return trace_hash_; }
  /// Makes the trace hash cover something that came from outside, such as a program's request.
  void hash_input(std::uint64_t digest) { trace_hash_ = mix(trace_hash_, digest); }
  /// Each once, in the order first reached.
  const std::vector<const Probe*>& probes() const { return probes_; }
  /// Null unless the run is being traced.
  Trace* trace() const { return trace_; }
  bool tracing() const { return trace_ != nullptr; }
  /// The process whose code is running, if any. After an exception, the one that it came from.
  const Process* running() const { return running_; }

  // For hosts and the network.
  TimerId schedule(Instant time, EventKind kind, Address from, Address to);
  void set_running(const Process* process) { running_ = process; }
  void publish(const Change& change);
  void reach(const Probe& probe);
  /// Only while tracing.
  void note(TraceNote note);

 private:
  bool admit(const Event& event);
  void record(const Event& event);
  void add_to_trace(const Event& event);
  void dispatch(Event& event, Host& host);
  TaskNumber running_task() const;

  Instant now_;
  Trace* trace_;
  Draws draws_;
  EventQueue queue_;
  Feed feed_;
  CallLog calls_;
  RarePaths rare_paths_;
  Network network_{*this};
  std::vector<std::unique_ptr<Host>> hosts_;
  const Process* running_ = nullptr;
  EventNumber events_ = 0;
  std::uint64_t changes_ = 0;
  EventNumber breakpoint_ = 0;
  std::function<void()> halt_;
  std::uint64_t trace_hash_ = 0;
  std::vector<const Probe*> probes_;
};

}  // namespace stalemate::sim
