#pragma once

#include <string>
#include <string_view>

namespace stalemate::program {

/// The end of a text that may grow without bound.
class Tail {
 public:
  void add(std::string_view piece) {
    text_ += piece;
    if (text_.size() > 2 * least_kept) text_.erase(0, text_.size() - least_kept);
  }

  const std::string& text() const { return text_; }

  /// For a message: each line indented, and after a newline. Empty if there is no text.
  std::string last_lines() const {
    constexpr int most_lines = 20;
    constexpr std::size_t longest_line = 400;
    std::string lines;
    std::string_view rest(text_.data(), text_.find_last_not_of('\n') + 1);
    for (int count = 0; count < most_lines && !rest.empty(); ++count) {
      const std::size_t start = rest.rfind('\n') + 1;
      lines.insert(0, "\n    " + std::string(rest.substr(start, longest_line)));
      rest = rest.substr(0, start > 0 ? start - 1 : 0);
    }
    return lines;
  }

 private:
  static constexpr std::size_t least_kept = 4 << 20;

  std::string text_;
};

}  // namespace stalemate::program
