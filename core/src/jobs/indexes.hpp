#pragma once

#include <map>
#include <optional>
#include <string>

#include "stalemate/records/jobs.hpp"

namespace stalemate::core {

/// The completed indexes of an indexed Job. It ignores those that are out of range.
class CompletedIndexes {
 public:
  /// `text` is such as "0-2,5".
  CompletedIndexes(std::string_view text, int completions);

  void add(int first, int last);
  /// The lowest index from `from` on that is still to be done.
  std::optional<int> next_open(int from) const;
  int size() const;
  std::string text() const;

 private:
  int completions_;
  /// From the first of each run to its last. No two touch.
  std::map<int, int> runs_;
};

/// -1 if the pod has none.
int completion_index_of(const Object& pod);

}  // namespace stalemate::core
