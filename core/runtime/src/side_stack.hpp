#pragma once

#include <cstddef>
#include <functional>

#include <boost/context/fiber.hpp>
#include <boost/context/stack_context.hpp>

namespace stalemate::detail {

/// A second stack on this thread. It adds to Boost.Context what that leaves to its user: the C++
/// runtime's record of exceptions in flight, and ASan's record of the stack, both follow a switch.
class SideStack {
 public:
  /// `body` starts at the first enter(), and must not throw.
  SideStack(std::size_t size, std::function<void()> body);
  SideStack(const SideStack&) = delete;
  SideStack& operator=(const SideStack&) = delete;
  /// Frees the stack, and unwinds nothing on it.
  ~SideStack();

  /// Runs the body until it leaves or returns.
  void enter();
  /// From the body: goes back to enter()'s caller, until the next enter().
  void leave() { switch_back(&asan_frames_); }
  /// From the body: never comes back.
  [[noreturn]] void leave_for_good();

 private:
  /// The Itanium ABI's __cxa_eh_globals.
  struct Exceptions {
    void* caught = nullptr;
    unsigned int uncaught = 0;
  };

  void switch_back(void** asan_frames);
  void swap_exceptions();

  std::function<void()> body_;
  boost::context::stack_context stack_;
  Exceptions parked_exceptions_;
  void* asan_frames_ = nullptr;
  const void* caller_bottom_ = nullptr;
  std::size_t caller_size_ = 0;
  boost::context::fiber caller_;
  // In a union, because its destructor would unwind the stack behind ASan's back.
  union {
    boost::context::fiber fiber_;
  };
};

}  // namespace stalemate::detail
