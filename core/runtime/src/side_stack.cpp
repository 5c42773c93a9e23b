#include "side_stack.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>

#include <boost/context/protected_fixedsize_stack.hpp>
#include <cxxabi.h>

// Weak, because a program may have ASan though this library was built without it.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** frames, const void* bottom,
                                                  std::size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* frames, const void** old_bottom,
                                                   std::size_t* old_size);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* start, std::size_t size);
}
// NOLINTEND(readability-identifier-naming)

namespace stalemate::detail {
namespace {

namespace context = boost::context;

bool has_asan() {
  return __sanitizer_start_switch_fiber != nullptr;
}

const void* bottom_of(const context::stack_context& stack) {
  return static_cast<const char*>(stack.sp) - stack.size;
}

/// Hands Boost a stack that stays ours.
struct LentStack {
  context::stack_context allocate() const { return stack; }
  static void deallocate(context::stack_context& /*stack*/) noexcept {}
  context::stack_context stack;
};

}  // namespace

SideStack::SideStack(std::size_t size, std::function<void()> body)
    : body_(std::move(body)),
      stack_(
          context::protected_fixedsize_stack(std::max(size, context::stack_traits::minimum_size()))
              .allocate()),
      fiber_(std::allocator_arg, LentStack{stack_},
             [this](context::fiber&& caller) -> context::fiber {
               if (has_asan()) {
                 __sanitizer_finish_switch_fiber(nullptr, &caller_bottom_, &caller_size_);
               }
               caller_ = std::move(caller);
               body_();
               leave_for_good();
             }) {}

SideStack::~SideStack() {
  if (has_asan()) __asan_unpoison_memory_region(bottom_of(stack_), stack_.size);
  context::protected_fixedsize_stack().deallocate(stack_);
}

void SideStack::enter() {
  swap_exceptions();
  void* own_frames = nullptr;
  if (has_asan()) __sanitizer_start_switch_fiber(&own_frames, bottom_of(stack_), stack_.size);
  fiber_ = std::move(fiber_).resume();
  if (has_asan()) __sanitizer_finish_switch_fiber(own_frames, nullptr, nullptr);
  swap_exceptions();
}

void SideStack::switch_back(void** asan_frames) {
  if (has_asan()) __sanitizer_start_switch_fiber(asan_frames, caller_bottom_, caller_size_);
  caller_ = std::move(caller_).resume();
  if (has_asan()) __sanitizer_finish_switch_fiber(asan_frames_, &caller_bottom_, &caller_size_);
}

void SideStack::leave_for_good() {
  switch_back(nullptr);
  std::abort();
}

// Without this, two functions that each wait inside a `catch` would rethrow each other's exception.
void SideStack::swap_exceptions() {
  void* live = abi::__cxa_get_globals();
  const Exceptions parked = parked_exceptions_;
  std::memcpy(static_cast<void*>(&parked_exceptions_), live, sizeof parked);
  std::memcpy(live, &parked, sizeof parked);
}

}  // namespace stalemate::detail
