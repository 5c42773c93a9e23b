// A stream's two ends have the IDs 2n (the opener's) and 2n + 1, where n is the index of its pipe.
#include "stalemate/sim/kernel/network.hpp"
#include "stalemate/sim/kernel/simulation.hpp"

namespace stalemate::sim {
namespace {

constexpr std::uint32_t opener_side = 0;
constexpr std::uint32_t acceptor_side = 1;

StreamId end_of(std::uint32_t pipe, std::uint32_t side) {
  return StreamId{2 * pipe + side};
}
std::uint32_t pipe_of(StreamId id) {
  return static_cast<std::uint32_t>(id) / 2;
}
std::uint32_t side_of(StreamId id) {
  return static_cast<std::uint32_t>(id) % 2;
}

}  // namespace

StreamId Network::open(const Host& opener, Address to, MessagePtr opening) {
  const auto index = static_cast<std::uint32_t>(pipes_.size());
  pipes_.push_back({{End{opener.address(), opener.incarnation()}, End{to}}, opening});
  open_pipes_.insert(open_pipes_.end(), index);
  simulation_.feed().publish(SentCall{opener.address(), to, *opening, opening});

  Transit transit{Transit::Leg::opening, opener.address(), to, *pipes_[index].opening, opening};
  intercept(transit);
  const Instant time = arrival(transit, *opening);
  if (transit.drop) {
    break_pipe(index, Notice::by_timeout);
  } else if (transit.failure) {
    deliver_on_stream(end_of(index, opener_side), EventKind::stream_input, time, *transit.failure);
  } else {
    deliver_on_stream(end_of(index, acceptor_side), EventKind::stream_opening, time, opening);
  }
  return end_of(index, opener_side);
}

void Network::send(StreamId from, Answer input) {
  const std::uint32_t index = pipe_of(from);
  const std::uint32_t side = 1 - side_of(from);
  Pipe& pipe = pipes_[index];
  End& target = pipe.ends[side];
  if (pipe.broken) return;
  if (!target.held.empty()) {
    target.held.push_back(std::move(input));
    return;
  }

  MessagePtr no_body;
  Transit transit{side == opener_side ? Transit::Leg::to_opener : Transit::Leg::to_acceptor,
                  pipe.ends[1 - side].address, target.address, *pipe.opening,
                  input ? *input : no_body};
  intercept(transit);
  if (transit.drop) {
    break_pipe(index, Notice::by_timeout);
  } else if (transit.hold) {
    target.held.push_back(std::move(input));
  } else {
    const Instant time = arrival(transit, input ? **input : *pipe.opening);
    deliver_on_stream(end_of(index, side), EventKind::stream_input, time, std::move(input));
  }
}

void Network::deliver_on_stream(StreamId to, EventKind kind, Instant time, Answer input) {
  Pipe& pipe = pipes_[pipe_of(to)];
  End& target = pipe.ends[side_of(to)];
  target.last_arrival =
      kind == EventKind::stream_break ? time : std::max(target.last_arrival, time);
  const TimerId id = simulation_.schedule(target.last_arrival, kind,
                                          pipe.ends[1 - side_of(to)].address, target.address);
  Event& event = simulation_.queue()[id.slot];
  event.stream = to;
  if (input) {
    event.message = std::move(*input);
  } else {
    event.error = std::make_unique<Error>(input.error());
  }
}

bool Network::admit(const Event& event) {
  Pipe& pipe = pipes_[pipe_of(event.stream)];
  End& target = pipe.ends[side_of(event.stream)];
  const Host& host = simulation_.host(target.address);
  if (pipe.broken && event.kind != EventKind::stream_break) return false;
  if (event.error) open_pipes_.erase(pipe_of(event.stream));
  if (event.kind == EventKind::stream_opening) {
    if (host.process() != nullptr) {
      target.incarnation = host.incarnation();
    } else {
      send(event.stream, Error{Code::unavailable, "connection refused"});
    }
  }
  return host.process() != nullptr && host.incarnation() == target.incarnation;
}

void Network::on_crash(Address address) {
  const std::uint32_t incarnation = simulation_.host(address).incarnation();
  for (const std::uint32_t index : std::vector(open_pipes_.begin(), open_pipes_.end())) {
    for (const std::uint32_t side : {opener_side, acceptor_side}) {
      const End& end = pipes_[index].ends[side];
      if (end.address != address || end.incarnation != incarnation) continue;
      send(end_of(index, side), Error{Code::interrupted, "connection reset"});
    }
  }
}

std::vector<std::pair<Address, Address>> Network::open_streams() const {
  std::vector<std::pair<Address, Address>> streams;
  for (const std::uint32_t index : open_pipes_) {
    streams.emplace_back(pipes_[index].ends[opener_side].address,
                         pipes_[index].ends[acceptor_side].address);
  }
  return streams;
}

int Network::break_streams(const StreamFilter& filter, Notice notice) {
  int broken = 0;
  for (const std::uint32_t index : std::vector(open_pipes_.begin(), open_pipes_.end())) {
    const Pipe& pipe = pipes_[index];
    const Address opener = pipe.ends[opener_side].address;
    const Address acceptor = pipe.ends[acceptor_side].address;
    if (reliable(opener, acceptor) || !filter(opener, acceptor, *pipe.opening)) continue;
    break_pipe(index, notice);
    ++broken;
  }
  return broken;
}

void Network::break_pipe(std::uint32_t index, Notice notice) {
  Pipe& pipe = pipes_[index];
  pipe.broken = true;
  open_pipes_.erase(index);
  for (const std::uint32_t side : {opener_side, acceptor_side}) {
    End& end = pipe.ends[side];
    end.held.clear();
    const std::uint64_t draw = simulation_.draws().fixed(
        mix(simulation_.host(end.address).name_hash(), pipe.opening->subject_hash()));
    const Duration delay = notice == Notice::at_once
                               ? duration_between(draw, least_latency_, most_latency_)
                               : duration_between(draw, 1s, 3s);
    deliver_on_stream(end_of(index, side), EventKind::stream_break, simulation_.now() + delay,
                      Error{Code::interrupted, "connection lost"});
  }
}

void Network::release_held() {
  for (const std::uint32_t index : std::vector(open_pipes_.begin(), open_pipes_.end())) {
    for (const std::uint32_t side : {opener_side, acceptor_side}) {
      for (Answer& input : std::exchange(pipes_[index].ends[side].held, {})) {
        send(end_of(index, 1 - side), std::move(input));
      }
    }
  }
}

}  // namespace stalemate::sim
