#pragma once

#include <array>
#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "stalemate/sim/kernel/event_queue.hpp"

namespace stalemate::sim {

class Host;
class Simulation;

/// One message about to travel, and what the active faults have decided for it so far.
struct Transit {
  enum class Leg : std::uint8_t { request, answer, opening, to_acceptor, to_opener };

  Leg leg;
  Address from;
  Address to;
  /// The request that this is or answers, or the opening of the stream that it travels on.
  const Message& request;
  /// What is being carried. A fault may put another in its place. Null for an error or for Done.
  MessagePtr& body;

  Duration delay{};
  /// A stream never loses one message, so there this breaks the stream.
  bool drop = false;
  /// Requests only: deliver it once more, this much later. Nobody hears the second answer.
  std::optional<Duration> duplicate_after;
  /// Streams only: keep this and all that follows it until Network::release_held.
  bool hold = false;
  /// Calls and openings: the caller gets this error instead.
  std::optional<Error> failure;

  bool on_stream() const { return leg >= Leg::opening; }
  Address caller() const { return leg == Leg::answer || leg == Leg::to_opener ? to : from; }
};

class Interceptor {
 public:
  virtual ~Interceptor() = default;
  virtual void intercept(Transit& transit) = 0;
};

/// Carries calls and streams between hosts.
///
/// Fault model: with no interceptor a message takes 1 to 3 ms, by a draw keyed on its link and
/// subject, so calls may overtake each other. A call to a process that is down is lost. A stream
/// keeps its order, and both ends learn when it breaks.
class Network {
 public:
  explicit Network(Simulation& simulation) : simulation_(simulation) {}

  void set_latency(Duration least, Duration most);
  void add(Interceptor& interceptor) { interceptors_.push_back(&interceptor); }
  /// Also offers held messages to the remaining interceptors again.
  void remove(Interceptor& interceptor);
  /// What the interceptors are deciding on, if they are.
  const Transit* being_intercepted() const { return being_intercepted_; }
  /// When the last message that a fault has delayed will arrive.
  Instant last_delayed_arrival() const { return last_delayed_arrival_; }

  /// The opener and the acceptor of each.
  std::vector<std::pair<Address, Address>> open_streams() const;
  using StreamFilter =
      std::function<bool(Address opener, Address acceptor, const Message& opening)>;
  enum class Notice : std::uint8_t { at_once, by_timeout };
  /// Returns how many broke. Their messages in flight are lost.
  int break_streams(const StreamFilter& filter, Notice notice);

  // For hosts.
  void call(const Host& caller, Address to, const MessagePtr& request, Token token,
            const Origin& origin);
  void answer(Address server, const IncomingCall& call, Answer&& answer);
  StreamId open(const Host& opener, Address to, MessagePtr opening);
  /// An error closes the stream.
  void send(StreamId from, Answer input);
  void on_crash(Address address);

  /// Whether a stream event still has someone to go to. Call it once, as the event comes due.
  bool admit(const Event& event);

 private:
  struct End {
    Address address = Address::nobody;
    std::uint32_t incarnation = 0;  ///< Zero until the acceptor has the opening.
    Instant last_arrival = Instant::min();
    std::vector<Answer> held;  ///< On the way to this end.
  };
  struct Pipe {
    std::array<End, 2> ends;  ///< The opener's, then the acceptor's.
    MessagePtr opening;
    bool broken = false;
  };

  void log_call(const Host& caller, Address to, const MessagePtr& request, Token token,
                const Origin& origin);
  void intercept(Transit& transit);
  Instant arrival(const Transit& transit, const Message& about);
  void deliver_answer(Address server, const IncomingCall& call, Instant time, Answer&& answer);
  void deliver_on_stream(StreamId to, EventKind kind, Instant time, Answer input);
  void break_pipe(std::uint32_t index, Notice notice);
  bool reliable(Address one, Address other) const;
  void release_held();

  Simulation& simulation_;
  Duration least_latency_ = 1ms;
  Duration most_latency_ = 3ms;
  std::vector<Interceptor*> interceptors_;
  const Transit* being_intercepted_ = nullptr;
  Instant last_delayed_arrival_ = Instant::min();
  std::vector<Pipe> pipes_;
  std::set<std::uint32_t> open_pipes_;
};

}  // namespace stalemate::sim
