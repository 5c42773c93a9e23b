#include "stalemate/sim/kernel/event_queue.hpp"

namespace stalemate::sim {

TimerId EventQueue::push(Instant time, EventKind kind) {
  if (free_.empty()) {
    free_.push_back(static_cast<Slot>(cells_.size()));
    cells_.push_back(std::make_unique<Cell>());
    positions_.push_back(unqueued);
  }
  const Slot slot = free_.back();
  free_.pop_back();
  Cell& cell = *cells_[slot];
  cell.event.kind = kind;
  if (cell.event.in_flight()) ++in_flight_;
  // Not a named Entry: read back whole from the stack, it would stall on its three stores.
  const std::uint32_t order = ++pushed_;
  cell.entry = {time, order, slot};
  if (kind == EventKind::timer && time >= last_popped_ + far_off) {
    positions_[slot] = static_cast<std::uint32_t>(far_.size()) | far_mark;
    far_.emplace_back(time, order, slot);
    no_far_before_ = std::min(no_far_before_, time);
  } else {
    insert({time, order, slot});
  }
  return {slot, cell.generation};
}

void EventQueue::cancel(TimerId id) {
  if (cells_[id.slot]->generation != id.generation || positions_[id.slot] == unqueued) return;
  const std::uint32_t position = positions_[id.slot];
  if ((position & far_mark) != 0) {
    remove_far(position & ~far_mark);
  } else {
    remove(position);
  }
  release(id.slot);
}

void EventQueue::sort_in_far() {
  for (const Entry& entry : far_) insert(entry);
  far_.clear();
  no_far_before_ = Instant::max();
}

void EventQueue::remove_far(std::uint32_t position) {
  const Slot removed = far_[position].slot;
  far_[position] = far_.back();
  positions_[far_[position].slot] = position | far_mark;
  positions_[removed] = unqueued;
  far_.pop_back();
}

EventQueue::Slot EventQueue::pop() {
  last_popped_ = next_time();
  const Slot slot = heap_.front().slot;
  remove(0);
  // In a large world, the next event has left the cache since it was scheduled.
  if (!heap_.empty()) __builtin_prefetch(cells_[heap_.front().slot].get());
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
  free_.push_back(slot);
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
