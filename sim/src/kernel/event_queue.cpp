#include "stalemate/sim/kernel/event_queue.hpp"

#include <algorithm>
#include <utility>

namespace stalemate::sim {

EventQueue::Slot EventQueue::add_cell() {
  cells_.push_back(std::make_unique<Cell>());
  positions_.push_back(unqueued);
  return static_cast<Slot>(cells_.size() - 1);
}

TimerId EventQueue::push(Instant time, EventKind kind) {
  const Slot slot = first_free_ != unqueued ? first_free_ : add_cell();
  Cell& cell = *cells_[slot];
  first_free_ = cell.next_free;
  cell.event.kind = kind;
  if (cell.event.in_flight()) ++in_flight_;
  // Not a named Entry: read back whole from the stack, it would stall on its three stores.
  const std::uint32_t order = ++pushed_;
  cell.entry = {time, order, slot};
  const bool is_far_off = time >= last_popped_ + far_off;
  if (kind == EventKind::timer && is_far_off) {
    positions_[slot] = static_cast<std::uint32_t>(far_.size()) | far_mark;
    far_.emplace_back(time, order, slot);
    no_far_before_ = std::min(no_far_before_, time);
  } else if (is_far_off || !cell.event.in_flight() || !join_line(time, order, slot)) {
    insert({time, order, slot});
  }
  return {slot, cell.generation};
}

// It is the latest to be scheduled, so it passes only those that are due later.
inline bool EventQueue::join_line(Instant time, std::uint32_t order, Slot slot) {
  std::size_t place = line_.size();
  if (place - line_front_ > most_passed && time < line_[place - most_passed].time) return false;
  line_.emplace_back();
  for (; place > line_front_ && time < line_[place - 1].time; --place)
    line_[place] = line_[place - 1];
  line_[place] = {time, order, slot};
  positions_[slot] = in_line;
  return true;
}

inline void EventQueue::leave_line() {
  constexpr std::size_t worth_moving_up = 128;
  positions_[line_[line_front_++].slot] = unqueued;
  if (line_front_ < worth_moving_up || line_front_ < line_.size() / 2) return;
  line_.erase(line_.begin(), line_.begin() + static_cast<std::ptrdiff_t>(line_front_));
  line_front_ = 0;
}

void EventQueue::cancel(TimerId id) {
  if (cells_[id.slot]->generation != id.generation || positions_[id.slot] == unqueued) return;
  const std::uint32_t position = positions_[id.slot];
  if ((position & far_mark) != 0) {
    remove_far(position & ~far_mark);
  } else if (position == in_line) {
    line_.erase(std::ranges::find(line_.begin() + static_cast<std::ptrdiff_t>(line_front_),
                                  line_.end(), id.slot, &Entry::slot));
    positions_[id.slot] = unqueued;
  } else {
    remove(position);
  }
  release(id.slot);
}

const EventQueue::Entry& EventQueue::next_of_all() {
  if (heap_.empty() || heap_.front().time >= no_far_before_) sort_in_far();
  return line_is_next() ? line_[line_front_] : heap_.front();
}

void EventQueue::sort_in_far() {
  for (const Entry& entry : far_) insert(entry);
  far_.clear();
  no_far_before_ = Instant::max();
}

void EventQueue::remove_far(std::uint32_t position) {
  const Slot removed = far_[position].slot;
  positions_[far_.back().slot] = position | far_mark;
  positions_[removed] = unqueued;
  far_[position] = far_.back();
  far_.pop_back();
}

EventQueue::Slot EventQueue::pop() {
  const Entry& first = next();
  const Slot slot = first.slot;
  last_popped_ = first.time;
  if (&first == heap_.data()) {
    remove(0);
  } else {
    leave_line();
  }
  // In a large world, the next event has left the cache since it was scheduled.
  if (!line_is_empty()) {
    __builtin_prefetch(cells_[line_[line_front_].slot].get());
  } else if (!heap_.empty()) {
    __builtin_prefetch(cells_[heap_.front().slot].get());
  }
  return slot;
}

void EventQueue::restore(Slot slot) {
  insert(cells_[slot]->entry);
}

void EventQueue::insert(Entry entry) {
  heap_.emplace_back();
  sift_up(static_cast<std::uint32_t>(heap_.size() - 1), entry);
}

void EventQueue::release(Slot slot) {
  Cell& cell = *cells_[slot];
  Event& event = cell.event;
  if (event.in_flight()) {
    --in_flight_;
    event.message.reset();
    event.reply.reset();
    event.error.reset();
  } else if (event.kind == EventKind::action) {
    event.action = nullptr;
  }
  if (++cell.generation == 0) cell.generation = 1;
  cell.next_free = std::exchange(first_free_, slot);
}

// Walks the hole down to a leaf and lets the last entry rise from there. That entry is usually
// among the latest, so this takes half the comparisons of the textbook way.
void EventQueue::remove(std::uint32_t position) {
  positions_[heap_[position].slot] = unqueued;
  const Entry last = heap_.back();
  heap_.pop_back();
  const auto size = static_cast<std::uint32_t>(heap_.size());
  if (position == size) return;
  for (std::uint32_t child = 2 * position + 1; child < size; child = 2 * position + 1) {
    if (child + 1 < size) child += heap_[child + 1].before(heap_[child]) ? 1U : 0U;
    place(position, heap_[child]);
    position = child;
  }
  sift_up(position, last);
}

void EventQueue::sift_up(std::uint32_t position, Entry entry) {
  while (position > 0 && entry.before(heap_[(position - 1) / 2])) {
    place(position, heap_[(position - 1) / 2]);
    position = (position - 1) / 2;
  }
  place(position, entry);
}

void EventQueue::place(std::uint32_t position, Entry entry) {
  heap_[position] = entry;
  positions_[entry.slot] = position;
}

}  // namespace stalemate::sim
