#pragma once

#include <cstddef>

namespace stalemate::detail {

/// Recycles coroutine frames and messages through thread-local free lists. It holds no state that
/// a program can observe. Under ASan it is plain `new`, so that a use after free shows.
void* pool_allocate(std::size_t size);
void pool_release(void* block, std::size_t size) noexcept;

struct Pooled {
  // NOLINTNEXTLINE(misc-new-delete-overloads): the sized delete below is its pair.
  static void* operator new(std::size_t size) { return pool_allocate(size); }
  static void operator delete(void* block, std::size_t size) noexcept { pool_release(block, size); }
};

template <class T>
struct PoolAllocator {
  using value_type = T;

  PoolAllocator() = default;
  template <class Other>
  PoolAllocator(const PoolAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(pool_allocate(count * sizeof(T))); }
  void deallocate(T* block, std::size_t count) noexcept { pool_release(block, count * sizeof(T)); }
  bool operator==(const PoolAllocator&) const = default;
};

}  // namespace stalemate::detail
