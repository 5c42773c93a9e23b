#include "stalemate/runtime/process.hpp"

#include <algorithm>

namespace stalemate {
namespace {

template <class Entries>
auto* handler_for(Entries& entries, const Message& message) {
  const auto found = std::ranges::find(entries, message.type(), &Entries::value_type::first);
  return found == entries.end() ? nullptr : &found->second;
}

Error not_served(const Message& message) {
  return {Code::invalid, fmt::format("this process does not serve '{}'", message.subject().op)};
}

}  // namespace

void detail::DiskWrite::await_suspend(std::coroutine_handle<> coroutine) {
  executor().ports().write_disk(std::move(key), std::move(bytes), park(coroutine, forever));
}

[[gnu::flatten]] void detail::CallBase::await_suspend(std::coroutine_handle<> coroutine) {
  executor().set_location(location);
  const Token token = park(coroutine, timeout);
  executor().ports().call(to, std::move(request), token, executor().current_task().origin);
}

Duration Process::jitter(Duration bound, std::string_view site, std::string_view entity) const {
  if (bound <= 0s) return 0s;
  return Duration(ports().random(site, entity) % static_cast<std::uint64_t>(bound.count()));
}

Origin Process::origin() const {
  const Origin& asker = current_task().origin;
  return asker.process == Address::nobody ? Origin{address()} : asker;
}

void Process::on_request(IncomingCall call) {
  if (auto* handler = handler_for(handlers_, *call.request)) {
    (*handler)(call);
  } else {
    ports().answer(call, not_served(*call.request));
  }
}

void Process::on_answer(Token token, Answer answer) {
  Wait* wait = find(token);
  if (wait == nullptr) return;
  static_cast<detail::CallBase*>(wait)->answer.emplace(std::move(answer));
  wake(token);
}

void Process::on_stream_opened(StreamId id, const Message& opening) {
  Stream stream(*this, id);
  if (auto* acceptor = handler_for(acceptors_, opening)) {
    (*acceptor)(opening, std::move(stream));
  } else {
    stream.close(not_served(opening));
  }
}

void Process::on_stream_input(StreamId id, Answer input) {
  const auto found = streams_.find(id);
  if (found == streams_.end() || found->second->end) return;
  Stream::State& state = *found->second;
  if (input) {
    state.inbox.push_back(std::move(*input));
  } else {
    state.end = input.error();
  }
  wake(state.reader);
}

}  // namespace stalemate
