#include "stalemate/runtime/pool.hpp"

#include <array>
#include <new>

#if defined(__SANITIZE_ADDRESS__)
#define STALEMATE_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define STALEMATE_ASAN
#endif
#endif

namespace stalemate::detail {
namespace {

constexpr std::size_t granule = 64;
#ifdef STALEMATE_ASAN
constexpr std::size_t largest_pooled = 0;
#else
constexpr std::size_t largest_pooled = 4096;
#endif

struct FreeBlock {
  FreeBlock* next;
};

// Blocks are never handed back, so the pool's size is that of the busiest moment so far.
constinit thread_local std::array<FreeBlock*, largest_pooled / granule + 1> free_lists{};

constexpr std::size_t size_class(std::size_t size) {
  return (size + granule - 1) / granule;
}

}  // namespace

void* pool_allocate(std::size_t size) {
  if (size > largest_pooled) return ::operator new(size);
  FreeBlock*& list = free_lists[size_class(size)];
  if (list == nullptr) return ::operator new(size_class(size) * granule);
  FreeBlock* block = list;
  list = block->next;
  return block;
}

void pool_release(void* block, std::size_t size) noexcept {
  if (size > largest_pooled) {
    ::operator delete(block);
    return;
  }
  FreeBlock*& list = free_lists[size_class(size)];
  list = new (block) FreeBlock{list};
}

}  // namespace stalemate::detail
