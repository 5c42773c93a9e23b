#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "stalemate/runtime/change.hpp"

namespace stalemate::sim {

/// Decides whether a process takes a rare path that its code offers. With no chooser, none does.
class RarePaths {
 public:
  class Chooser {
   public:
    virtual ~Chooser() = default;
    virtual bool chooses(Address process, const RarePath& path) = 0;
  };

  void add(Chooser& chooser) { choosers_.push_back(&chooser); }
  void remove(Chooser& chooser) { std::erase(choosers_, &chooser); }

  bool offer(Address process, const RarePath& path) {
    if (std::ranges::find(offered_, path.name) == offered_.end()) offered_.emplace_back(path.name);
    return std::ranges::any_of(choosers_,
                               [&](Chooser* one) { return one->chooses(process, path); });
  }
  /// Each name once, in the order first offered.
  const std::vector<std::string>& offered() const { return offered_; }

 private:
  std::vector<Chooser*> choosers_;
  std::vector<std::string> offered_;
};

}  // namespace stalemate::sim
