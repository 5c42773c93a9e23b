#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <string_view>
#include <system_error>

#include <sys/mman.h>

namespace stalemate::fuzz {

/// A value that a process shares with those that it forks.
template <class T>
class Shared {
 public:
  Shared() {
    void* memory =
        ::mmap(nullptr, sizeof(T), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
      throw std::system_error(errno, std::generic_category(), "cannot share memory with workers");
    }
    value_ = new (memory) T;
  }
  Shared(const Shared&) = delete;
  Shared& operator=(const Shared&) = delete;
  ~Shared() { ::munmap(value_, sizeof(T)); }

  T& operator*() const { return *value_; }
  T* operator->() const { return value_; }

 private:
  T* value_;
};

/// Hands out a shard's runs. Turn T is the run numbered `shard.index + T * shard.count`.
struct RunCounter {
  std::atomic<std::uint64_t> next = 0;
  std::atomic<std::uint64_t> end = 0;

  void end_before(std::uint64_t turn) {
    std::uint64_t present = end;
    while (turn < present && !end.compare_exchange_weak(present, turn)) {
    }
  }
};

/// What a worker is doing, kept where its parent can still read it after a crash.
struct WorkerState {
  /// A counted run lasts until it has been shrunk and reported.
  enum class Phase : std::uint8_t { between_runs, counted_run, uncounted_run };

  /// Rises with each run that starts, those of the shrinker included.
  std::atomic<std::uint64_t> heartbeats = 0;
  // A kill can come between any two stores, so each flag is set after what it vouches for.
  std::uint64_t run = 0;
  std::atomic<bool> has_claimed = false;
  std::atomic<Phase> phase = Phase::between_runs;
  std::size_t size = 0;
  /// The plan that it is running, in its wire form. Only the pages that are written take memory.
  std::array<char, std::size_t{16} << 20U> bytes;

  void claim(std::uint64_t number) {
    run = number;
    has_claimed = true;
  }
  void begin(Phase next, std::string_view running) {
    size = running.copy(bytes.data(), bytes.size());
    phase = next;
  }
  std::string_view plan() const {
    return {bytes.data(), phase == Phase::between_runs ? 0 : std::min(size, bytes.size())};
  }
};

}  // namespace stalemate::fuzz
