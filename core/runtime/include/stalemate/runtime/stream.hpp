#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "stalemate/runtime/executor.hpp"

namespace stalemate {

class Process;

/// One end of an ordered two-way stream. Destroying it closes the stream.
class Stream {
  struct State;

 public:
  class Awaiter : public Wait {
   public:
    Awaiter(State& state, Duration timeout);
    bool await_ready() const;
    void await_suspend(std::coroutine_handle<> coroutine);
    /// The next message, or why there is none: `timeout`, or the reason that the stream ended.
    Answer await_resume();

   private:
    State& state_;
    Duration timeout_;
  };

  Stream(Stream&& other) noexcept;
  Stream& operator=(Stream&&) = delete;
  ~Stream();

  /// One task reads at a time.
  [[nodiscard]] Awaiter next(Duration timeout = forever) { return {*state_, timeout}; }

  /// Sending on a stream that has ended does nothing; the reader learns of the end.
  void send(MessagePtr message);
  /// The other end reads `reason` after all that was sent. A reader of this end gets it too.
  void close(Error reason);

 private:
  friend class Process;

  struct State {
    Process& process;
    StreamId id;
    std::vector<MessagePtr> inbox;
    std::size_t taken = 0;
    std::optional<Error> end;
    Token reader;
  };

  Stream(Process& process, StreamId id);

  std::unique_ptr<State> state_;
};

}  // namespace stalemate
