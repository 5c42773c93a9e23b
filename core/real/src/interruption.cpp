#include "stalemate/live/interruption.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>

namespace stalemate::live {

struct Interruption::State {
  explicit State(boost::asio::io_context& io) : signals(io, SIGINT, SIGTERM) {}

  boost::asio::signal_set signals;
  bool came = false;
};

Interruption::Interruption(RealRuntime& runtime) : state_(std::make_shared<State>(runtime.io())) {
  state_->signals.async_wait([weak = std::weak_ptr(state_), &runtime](auto /*error*/, int) {
    const auto state = weak.lock();
    if (!state) return;
    state->came = true;
    runtime.stop();
  });
}

Interruption::~Interruption() = default;

bool Interruption::came() const {
  return state_->came;
}

}  // namespace stalemate::live
