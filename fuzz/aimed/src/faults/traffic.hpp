#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "stalemate/sim/kernel/network.hpp"
#include "stalemate/sim/runner/wire.hpp"
#include "steps.hpp"

namespace stalemate::aimed {

/// A call that the program made.
struct Call {
  std::string op;
  std::string kind;
  std::string ns;
  std::string name;
  bool writes = false;
  /// Since the request.
  Duration offset{};
  /// Among the calls with this operation and kind since the request, counting from 1.
  std::int64_t nth = 1;
  /// A hash of this call and the one before it, with their answers.
  std::uint64_t order = 0;
};

/// What the program did and heard between one of the user's requests and the next.
struct Reaction {
  /// The request's index in the plan.
  std::size_t step = 0;
  std::vector<Call> calls;
  /// The kinds of which it was sent a watch event.
  std::set<std::string> kinds_heard;
};

using Traffic = std::vector<Reaction>;

STALEMATE_WIRE(Call, op, kind, ns, name, writes, offset, nth, order)
STALEMATE_WIRE(Reaction, step, calls, kinds_heard)

/// Watches one run, and changes nothing about it. It leaves out what no fault need meet: Events,
/// leases, and the many repeats of a poll.
class TrafficRecorder final : private sim::Interceptor {
 public:
  /// It follows these processes, or the outside program if none is named.
  explicit TrafficRecorder(const Plan& plan, std::vector<std::string> processes = {})
      : plan_(plan), names_(std::move(processes)) {}

  /// This must outlive the run.
  sim::RunOptions listening(sim::RunOptions options);
  Traffic finish() const;

 private:
  void attach(sim::Stage& stage);
  bool follows(Address process, const Subject& subject) const;
  void on_call(const sim::SentCall& call);
  void intercept(sim::Transit& transit) override;

  const Plan& plan_;
  std::vector<std::string> names_;
  std::set<Address> processes_;
  sim::Stage* stage_ = nullptr;
  Instant request_time_;
  bool is_over_ = false;
  Traffic traffic_;
  std::map<std::string, std::int64_t> counts_;
  /// The reaction and the call, for each request that is on its way. Never iterated.
  std::map<MessagePtr, std::pair<std::size_t, std::size_t>> unanswered_;
};

}  // namespace stalemate::aimed
