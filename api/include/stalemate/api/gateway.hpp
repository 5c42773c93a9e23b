#pragma once

#include <deque>
#include <functional>
#include <list>
#include <memory>

#include "stalemate/api/server.hpp"
#include "stalemate/runtime/process.hpp"

namespace stalemate::api {

/// Brings HTTP calls into a process, on either runtime, and gives each a task of its front. When
/// the process crashes, their connections break.
class Gateway {
 public:
  Gateway(Process& process, std::unique_ptr<Front> front, Refuse refuse);
  Gateway(const Gateway&) = delete;
  Gateway& operator=(const Gateway&) = delete;
  ~Gateway();

  /// From outside the process. The call begins in an event of its own.
  void admit(std::shared_ptr<HttpCall> call);

  /// Called as each call ends, answered or not.
  std::function<void(const HttpCall&)> on_ended;

 private:
  struct ActiveCall {
    std::shared_ptr<HttpCall> call;
    /// Null until the call begins.
    std::unique_ptr<Scope> scope;
    bool is_over = false;
  };
  using ActiveCalls = std::list<ActiveCall>;
  class Wakeup;

  void wake();
  void end(ActiveCalls::iterator active);
  Task<> dispatch();
  Task<> serve(ActiveCalls::iterator active);

  Process& process_;
  std::unique_ptr<Front> front_;
  Refuse refuse_;
  ActiveCalls calls_;
  std::deque<ActiveCalls::iterator> waiting_;
  std::vector<ActiveCalls::iterator> over_;
  /// Of dispatch(), while it has nothing to do.
  Token asleep_;
};

}  // namespace stalemate::api
