// Calls, and what calls and streams have in common.
#include "stalemate/sim/kernel/network.hpp"

#include "stalemate/sim/kernel/simulation.hpp"

namespace stalemate::sim {

void Network::set_latency(Duration least, Duration most) {
  least_latency_ = least;
  most_latency_ = most;
}

void Network::remove(Interceptor& interceptor) {
  std::erase(interceptors_, &interceptor);
  release_held();
}

bool Network::reliable(Address one, Address other) const {
  return simulation_.host(one).reliable_links() || simulation_.host(other).reliable_links();
}

void Network::intercept(Transit& transit) {
  if (interceptors_.empty() || reliable(transit.from, transit.to)) return;
  being_intercepted_ = &transit;
  for (Interceptor* interceptor : interceptors_) interceptor->intercept(transit);
  being_intercepted_ = nullptr;
}

Instant Network::arrival(const Transit& transit, const Message& about) {
  const std::uint64_t link =
      simulation_.host(transit.from).name_hash() * 3 + simulation_.host(transit.to).name_hash();
  const std::uint64_t draw = simulation_.draws().fixed(link + about.subject_hash());
  const Instant time =
      simulation_.now() + duration_between(draw, least_latency_, most_latency_) + transit.delay;
  if (transit.delay > 0s || transit.duplicate_after) {
    last_delayed_arrival_ =
        std::max(last_delayed_arrival_, time + transit.duplicate_after.value_or(0s));
  }
  return time;
}

[[gnu::noinline]] void Network::log_call(const Host& caller, Address to, const MessagePtr& request,
                                         Token token, const Origin& origin) {
  simulation_.calls().on_sent(
      token,
      {caller.address(), to, request, caller.incarnation(), caller.process()->current_task().number,
       origin.process != Address::nobody, caller.process()->take_location(), simulation_.events()});
}

[[gnu::flatten]] void Network::call(const Host& caller, Address to, const MessagePtr& request,
                                    Token token, const Origin& origin) {
  const Address from = caller.address();
  simulation_.feed().publish(SentCall{from, to, *request, request});
  if (simulation_.calls().enabled()) log_call(caller, to, request, token, origin);

  MessagePtr body = request;
  Transit transit{Transit::Leg::request, from, to, *request, body};
  intercept(transit);
  if (transit.drop) return;
  const Instant time = arrival(transit, *request);
  if (transit.failure) {
    deliver_answer(to, {request, from, caller.incarnation(), token}, time, *transit.failure);
    return;
  }
  const auto deliver = [&](Instant when, Token reply_to, MessagePtr message) {
    Event& event =
        simulation_.queue()[simulation_.schedule(when, EventKind::request, from, to).slot];
    event.incarnation = caller.incarnation();
    event.token = reply_to;
    event.origin = origin;
    event.message = std::move(message);
  };
  if (transit.duplicate_after) deliver(time + *transit.duplicate_after, {}, body);
  deliver(time, token, std::move(body));
}

[[gnu::flatten]] void Network::answer(Address server, const IncomingCall& call, Answer&& answer) {
  simulation_.feed().publish(AnsweredCall{server, call, answer});
  if (!call.token) return;

  MessagePtr no_body;
  Transit transit{Transit::Leg::answer, server, call.caller, *call.request,
                  answer ? *answer : no_body};
  intercept(transit);
  if (transit.drop) return;
  const Instant time = arrival(transit, *call.request);
  if (transit.failure) answer = *transit.failure;
  deliver_answer(server, call, time, std::move(answer));
}

void Network::deliver_answer(Address server, const IncomingCall& call, Instant time,
                             Answer&& answer) {
  const TimerId id = simulation_.schedule(time, EventKind::answer, server, call.caller);
  Event& event = simulation_.queue()[id.slot];
  event.incarnation = call.caller_incarnation;
  event.token = call.token;
  event.message = call.request;
  if (answer) {
    event.reply = std::move(*answer);
  } else {
    event.error = std::make_unique<Error>(answer.error());
  }
}

}  // namespace stalemate::sim
