#include "stalemate/sim/kernel/simulation.hpp"

#include <algorithm>

#include "stalemate/sim/kernel/disk.hpp"

namespace stalemate::sim {
namespace {

constexpr Address script_address{0};

Answer take_input(Event& event, MessagePtr& body) {
  if (event.error) return std::move(*event.error);
  return std::move(body);
}

}  // namespace

Simulation::Simulation(std::uint64_t seed, Instant start, Trace* trace)
    : now_(start), trace_(trace), draws_(seed) {
  if (trace != nullptr) calls_.enable();
}

Simulation::~Simulation() {
  destroy_processes();
  if (trace_ == nullptr) return;
  for (const CallLog::Entry& call : calls_.entries()) {
    trace_->calls.push_back({{call.from, call.incarnation, call.task},
                             call.relayed,
                             call.sent,
                             call.delivered,
                             call.ended,
                             to_text(call.request->subject()),
                             call.error ? describe(*call.error) : "",
                             location_text(call.location)});
  }
}

Host& Simulation::add_host(std::string name, bool reliable_links) {
  if (trace_ != nullptr) trace_->processes.push_back(name);
  const Address address{static_cast<std::uint32_t>(hosts_.size())};
  return *hosts_.emplace_back(
      std::make_unique<Host>(*this, address, std::move(name), reliable_links));
}

void Simulation::destroy_processes() {
  for (const auto& host : hosts_) host->destroy_process();
}

TaskNumber Simulation::running_task() const {
  return running_ != nullptr ? running_->current_task().number : 0;
}

[[gnu::flatten]] TimerId Simulation::schedule(Instant time, EventKind kind, Address from,
                                              Address to) {
  const TimerId id = queue_.push(time, kind);
  Event& event = queue_[id.slot];
  event.from = from;
  event.to = to;
  event.cause = events_;
  event.cause_task = running_task();
  return id;
}

TimerId Simulation::at(Instant time, std::function<void()> action) {
  const TimerId id = schedule(time, EventKind::action, script_address, script_address);
  queue_[id.slot].action = std::move(action);
  return id;
}

void Simulation::break_at(EventNumber event, std::function<void()> halt) {
  breakpoint_ = event;
  halt_ = std::move(halt);
}

void Simulation::act(const std::function<void()>& action) {
  record({.kind = EventKind::action, .from = script_address, .to = script_address});
  action();
  feed_.end_event();
}

[[gnu::flatten]] bool Simulation::step(Instant limit) {
  while (!queue_.empty()) {
    const Instant due = queue_.next_time();
    if (due > limit) break;
    now_ = std::max(now_, due);
    const EventQueue::Slot slot = queue_.pop();
    Event& event = queue_[slot];
    Host& target = host(event.to);
    if (target.paused() && target.process() != nullptr) {
      target.hold(slot);
      continue;
    }
    const bool admitted = admit(event);
    if (admitted) {
      record(event);
      feed_.publish(event);
      dispatch(event, target);
    }
    queue_.release(slot);
    if (admitted) {
      feed_.end_event();
      return true;
    }
  }
  now_ = std::max(now_, limit);
  return false;
}

bool Simulation::admit(const Event& event) {
  const Host& target = host(event.to);
  switch (event.kind) {
    case EventKind::timer:
    case EventKind::disk:
    case EventKind::answer:
      return target.process() != nullptr && target.incarnation() == event.incarnation;
    case EventKind::request:
      return target.process() != nullptr;
    case EventKind::stream_opening:
    case EventKind::stream_input:
    case EventKind::stream_break:
      return network_.admit(event);
    case EventKind::action:
      break;
  }
  return true;
}

void Simulation::record(const Event& event) {
  if (++events_ == breakpoint_) halt_();
  const auto outcome = event.error ? 1 + static_cast<std::uint64_t>(event.error->code) : 0;
  const std::uint64_t route = static_cast<std::uint64_t>(event.from) << 40U |
                              static_cast<std::uint64_t>(event.to) << 16U | outcome << 8U |
                              static_cast<std::uint64_t>(event.kind);
  const std::uint64_t subject = event.message ? event.message->subject_hash() : 0;
  trace_hash_ = mix(mix(trace_hash_, now_.time_since_epoch().count()), route ^ subject);
  if (trace_ != nullptr) add_to_trace(event);
  if (calls_.enabled()) calls_.on_event(event, events_);
}

[[gnu::noinline]] void Simulation::add_to_trace(const Event& event) {
  trace_->events.push_back({events_, now_, event.kind, event.from, event.to, event.cause,
                            event.cause_task, describe(event), host(event.to).incarnation()});
}

void Simulation::dispatch(Event& event, Host& host) {
  if (event.kind == EventKind::action) {
    event.action();
    return;
  }
  Process& process = *host.process();
  running_ = &process;
  switch (event.kind) {
    case EventKind::disk:
      host.disk().finish_next();
      break;
    case EventKind::timer:
      process.on_timer(event.token);
      break;
    case EventKind::request: {
      const bool relayed = event.origin.process != Address::nobody;
      process.on_request({std::move(event.message), event.from, event.incarnation, event.token,
                          events_, relayed ? event.origin : Origin{event.from, events_}});
      break;
    }
    case EventKind::answer:
      process.on_answer(event.token, take_input(event, event.reply));
      break;
    case EventKind::stream_opening:
      process.on_stream_opened(event.stream, *event.message);
      break;
    default:
      process.on_stream_input(event.stream, take_input(event, event.message));
  }
  process.run_ready();
  running_ = nullptr;
}

void Simulation::publish(const Change& change) {
  const std::uint64_t shape =
      (change.before != nullptr ? 2 : 0) + (change.after != nullptr ? 1 : 0);
  trace_hash_ = mix(trace_hash_ + shape, change.type->table);
  ++changes_;
  if (trace_ != nullptr) {
    const RecordType& type = *change.type;
    const auto text = [&](const void* record) {
      return record != nullptr ? type.describe(record) : std::string();
    };
    note({TraceNote::Kind::change, 0, std::string(type.table), type.key_text(change.latest()),
          text(change.before), text(change.after), change.writer, std::string(type.source_table)});
  }
  feed_.publish(change);
}

void Simulation::reach(const Probe& probe) {
  if (std::ranges::find(probes_, &probe) == probes_.end()) probes_.push_back(&probe);
}

void Simulation::note(TraceNote note) {
  if (trace_->events.empty()) return;
  note.task = running_task();
  if (running_ != nullptr) note.location = location_text(running_->take_location());
  trace_->events.back().notes.push_back(std::move(note));
}

}  // namespace stalemate::sim
