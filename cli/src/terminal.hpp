#pragma once

#include <ostream>
#include <string>

#include "stalemate/sim/run.hpp"

namespace stalemate::cli {

/// These two add colour only for a terminal, and only if NO_COLOR is not set.
std::string with_first_word_in_colour(const std::ostream& stream, const std::string& text,
                                      sim::Outcome outcome);
std::string with_last_line_in_colour(const std::ostream& stream, const std::string& text,
                                     sim::Outcome outcome);

/// On a terminal, one line that is drawn over and over. Elsewhere, plain lines that come ever less
/// often, so that a night's log stays short.
class ProgressLine {
 public:
  explicit ProgressLine(std::ostream& stream);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { erase(); }

  void show(const std::string& line, double elapsed_s);
  /// Prints a line that stays.
  void say(const std::string& line);

 private:
  void erase();

  std::ostream& stream_;
  bool live_;
  bool is_drawn_ = false;
  double next_line_at_s_;
};

}  // namespace stalemate::cli
