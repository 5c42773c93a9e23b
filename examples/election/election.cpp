#include "election.hpp"

#include <utility>

namespace election {

using stalemate::Done;
using stalemate::Duration;
using stalemate::Instant;
using stalemate::Status;

std::string Claim::describe() const {
  if (until == Instant::min()) return "does not lead";
  return fmt::format("leads until {:.3f}s", stalemate::to_seconds(until.time_since_epoch()));
}

LeaseServer::LeaseServer(stalemate::Process& process)
    : process_(process), expiry_(process.now() + lease_length) {
  process.serve<Acquire>([this](const Acquire& request) { return acquire(request); });
}

Status LeaseServer::acquire(const Acquire& request) {
  if (request.candidate != holder_ && process_.now() < expiry_) {
    process_.reach(lease_contended);
    return stalemate::Error{stalemate::Code::conflict, "the lease is taken"};
  }
  holder_ = request.candidate;
  expiry_ = process_.now() + lease_length;
  return Done{};
}

Candidate::Candidate(stalemate::Process& process, std::string name, stalemate::Address server,
                     bool counts_from_reply)
    : process_(process),
      server_(server),
      counts_from_reply_(counts_from_reply),
      claim_{std::move(name)},
      callbacks_(process) {
  callbacks_.serve<StepDown>([this](const StepDown& request, const auto& reply) {
    step_down(request.pause);
    reply(Done{});
  });
  ask_after(process.jitter(renewal_period, "first-request"));
}

void Candidate::ask_after(Duration delay) {
  next_request_ = callbacks_.after(delay, [this] { ask(); });
}

void Candidate::ask() {
  callbacks_.call(
      server_, Acquire{claim_.candidate},
      [this, round = round_, asked = process_.now()](const Status& reply) {
        if (round == round_) on_reply(reply, asked);
      },
      request_timeout);
}

void Candidate::on_reply(const Status& reply, Instant asked) {
  if (reply) {
    // The repair: the server's lease began at some time after the request left, and a reply may be
    // of any age.
    claim_until((counts_from_reply_ ? process_.now() : asked) + lease_length);
  } else if (claim_.until != Instant::min() && !leads()) {
    process_.reach(lease_lapsed);
    claim_until(Instant::min());
  }
  ask_after(renewal_period);
}

void Candidate::step_down(Duration pause) {
  ++round_;
  next_request_.cancel();
  if (leads()) claim_until(Instant::min());
  ask_after(pause);
}

void Candidate::claim_until(Instant until) {
  const Claim before = claim_;
  claim_.until = until;
  process_.publish(&before, &claim_);
}

}  // namespace election
