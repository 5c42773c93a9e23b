#include "jobs/indexes.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

namespace stalemate::core {
namespace {

int index_in(std::string_view text) {
  int index = -1;
  std::from_chars(text.data(), text.data() + text.size(), index);
  return index;
}

}  // namespace

CompletedIndexes::CompletedIndexes(std::string_view text, int completions)
    : completions_(completions) {
  while (!text.empty()) {
    const std::string_view run = text.substr(0, text.find(','));
    add(index_in(run), index_in(run.substr(run.find('-') + 1)));
    text.remove_prefix(std::min(run.size() + 1, text.size()));
  }
}

void CompletedIndexes::add(int first, int last) {
  last = std::min(last, completions_ - 1);
  if (first < 0 || first > last) return;
  for (auto above = runs_.upper_bound(last + 1);
       above != runs_.begin() && std::prev(above)->second >= first - 1;) {
    const auto touching = std::prev(above);
    first = std::min(first, touching->first);
    last = std::max(last, touching->second);
    runs_.erase(touching);
  }
  runs_.emplace(first, last);
}

std::optional<int> CompletedIndexes::next_open(int from) const {
  const auto above = runs_.upper_bound(from);
  const int open = above == runs_.begin() ? from : std::max(from, std::prev(above)->second + 1);
  return open < completions_ ? std::optional(open) : std::nullopt;
}

int CompletedIndexes::size() const {
  int count = 0;
  for (const auto& [first, last] : runs_) count += last - first + 1;
  return count;
}

std::string CompletedIndexes::text() const {
  std::string text;
  for (const auto& [first, last] : runs_) {
    text += fmt::format("{}{}", text.empty() ? "" : ",", first);
    if (last > first) text += fmt::format("{}{}", last == first + 1 ? ',' : '-', last);
  }
  return text;
}

int completion_index_of(const Object& pod) {
  return index_in(pod.label(completion_index_label));
}

}  // namespace stalemate::core
