#pragma once

#include <list>

#include "stalemate/runtime/executor.hpp"
#include "stalemate/runtime/task.hpp"

namespace stalemate {

/// Owns tasks, and cancels those still running when it ends. No task is ever detached. Declare a
/// scope after the data that its tasks use.
class Scope {
 public:
  explicit Scope(Executor& executor);
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope() { retire(); }

  /// The task starts once the running one has parked.
  void spawn(Task<> task, Origin origin = {});
  /// A task must not cancel the scope that it belongs to.
  void cancel();
  bool empty() const { return first_ == nullptr; }

 private:
  friend class Executor;
  struct Root;
  struct Member;

  static Root run(Scope* scope, Task<> task, TaskContext context);
  void retire();

  Executor& executor_;
  std::list<Scope*>::iterator registration_;
  bool retired_ = false;
  Member* first_ = nullptr;
};

}  // namespace stalemate
