#pragma once

namespace stalemate::invariants {

/// Walks two ordered maps together. Calls `visit(key, left, right)` once for each key of either,
/// with null for the side that lacks it.
template <class Left, class Right, class Visit>
void for_each_pair(const Left& left, const Right& right, Visit visit) {
  auto one = left.begin();
  auto other = right.begin();
  while (one != left.end() || other != right.end()) {
    const bool on_left =
        one != left.end() && (other == right.end() || !(other->first < one->first));
    const bool on_right =
        other != right.end() && (one == left.end() || !(one->first < other->first));
    visit(on_left ? one->first : other->first, on_left ? &one->second : nullptr,
          on_right ? &other->second : nullptr);
    if (on_left) ++one;
    if (on_right) ++other;
  }
}

}  // namespace stalemate::invariants
