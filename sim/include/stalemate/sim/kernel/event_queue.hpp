#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "stalemate/runtime/ports.hpp"

namespace stalemate::sim {

enum class EventKind : std::uint8_t {
  timer,
  disk,
  request,
  answer,
  stream_opening,
  stream_input,
  stream_break,
  action,  ///< The harness's own: a fault ends, say.
};

struct Event {
  EventKind kind = EventKind::timer;
  Address from = Address::nobody;
  Address to = Address::nobody;
  std::uint32_t incarnation = 0;  ///< Of the process that holds `token`.
  Token token;
  StreamId stream{};
  TaskNumber cause_task = 0;
  EventNumber cause = 0;
  Origin origin;
  MessagePtr message;  ///< For an answer, the request that it answers.
  MessagePtr reply;
  std::unique_ptr<Error> error;
  std::function<void()> action;

  bool in_flight() const { return kind != EventKind::timer && kind != EventKind::action; }
};

/// Pending events by time, and by order of scheduling within one instant. They are in three places:
/// - Messages arrive soon, and nearly in the order of their sending. They wait in a sorted line.
/// - Nearly every call's timeout is cancelled soon, so a far-off timer waits unsorted until one of
///   them may be next.
/// - The rest are in a heap.
class EventQueue {
 public:
  using Slot = std::uint32_t;

  /// Makes a blank event for the caller to fill in.
  TimerId push(Instant time, EventKind kind);
  Event& operator[](Slot slot) { return cells_[slot]->event; }
  void cancel(TimerId id);

  bool empty() const { return line_is_empty() && heap_.empty() && far_.empty(); }
  Instant next_time() { return next().time; }
  /// Messages and disk writes that have not yet arrived.
  std::size_t in_flight() const { return in_flight_; }

  /// The event stays valid until it is released.
  Slot pop();
  /// Puts a popped event back in its old place, ahead of all that came due since.
  void restore(Slot slot);
  void release(Slot slot);

 private:
  static constexpr std::uint32_t unqueued = 0xffffffff;
  /// Marks a position as one in `far_`.
  static constexpr std::uint32_t far_mark = 0x80000000;
  static constexpr std::uint32_t in_line = 0x7fffffff;
  static constexpr Duration far_off = 100ms;
  /// A message that would pass more than this many goes into the heap.
  static constexpr std::size_t most_passed = 16;

  struct Entry {
    Instant time;
    std::uint32_t order = 0;
    Slot slot = 0;

    bool before(const Entry& other) const {
      // A tie on time becomes a borrow. A branch on it would be mispredicted half the time.
      return time < other.time + Duration(order < other.order ? 1 : 0);
    }
  };
  struct Cell {
    Event event;
    Entry entry;
    std::uint32_t generation = 1;
    Slot next_free = unqueued;
  };

  bool line_is_empty() const { return line_front_ == line_.size(); }
  bool line_is_next() const {
    return !line_is_empty() && (heap_.empty() || line_[line_front_].before(heap_.front()));
  }
  const Entry& next() {
    if (line_is_next() && line_[line_front_].time < no_far_before_) return line_[line_front_];
    return next_of_all();
  }

  const Entry& next_of_all();
  Slot add_cell();
  bool join_line(Instant time, std::uint32_t order, Slot slot);
  void leave_line();
  void sort_in_far();
  void remove_far(std::uint32_t position);
  void insert(Entry entry);
  void remove(std::uint32_t position);
  void sift_up(std::uint32_t position, Entry entry);
  void place(std::uint32_t position, Entry entry);

  /// Those before `line_front_` have left it.
  std::vector<Entry> line_;
  std::size_t line_front_ = 0;
  std::vector<Entry> heap_;
  std::vector<Entry> far_;
  Instant no_far_before_ = Instant::max();
  Instant last_popped_ = Instant::min();
  std::vector<std::uint32_t> positions_;
  std::vector<std::unique_ptr<Cell>> cells_;
  Slot first_free_ = unqueued;
  std::uint32_t pushed_ = 0;
  std::size_t in_flight_ = 0;
};

}  // namespace stalemate::sim
