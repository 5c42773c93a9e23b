#include "terminal.hpp"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <utility>

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace stalemate::cli {
namespace {

constexpr double shortest_gap_s = 5;
constexpr double longest_gap_s = 300;

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_terminal(const std::ostream& stream) {
  if (&stream != &std::cout && &stream != &std::cerr) return false;
  return ::isatty(&stream == &std::cout ? STDOUT_FILENO : STDERR_FILENO) != 0 &&
         environment("TERM") != "dumb";
}

std::string in_colour(const std::ostream& stream, std::string_view text, sim::Outcome outcome) {
  if (!is_terminal(stream) || !environment("NO_COLOR").empty()) return std::string(text);
  constexpr int red = 31;
  constexpr int green = 32;
  constexpr int yellow = 33;
  const int unless_passed = outcome == sim::Outcome::inconclusive ? yellow : red;
  return fmt::format("\x1b[{}m{}\x1b[0m", outcome == sim::Outcome::pass ? green : unless_passed,
                     text);
}

/// A line that wrapped could not be drawn over.
std::size_t usable_columns() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col - 1 : 79;
}

}  // namespace

std::string with_first_word_in_colour(const std::ostream& stream, const std::string& text,
                                      sim::Outcome outcome) {
  const std::size_t end = std::min(text.find(' '), text.size());
  return in_colour(stream, text.substr(0, end), outcome) + text.substr(end);
}

std::string with_last_line_in_colour(const std::ostream& stream, const std::string& text,
                                     sim::Outcome outcome) {
  const std::string lines = text.substr(0, text.find_last_not_of('\n') + 1);
  const std::size_t start = lines.rfind('\n') + 1;
  return lines.substr(0, start) + in_colour(stream, lines.substr(start), outcome) + "\n";
}

ProgressLine::ProgressLine(std::ostream& stream)
    : stream_(stream), live_(is_terminal(stream)), next_line_at_s_(shortest_gap_s) {}

void ProgressLine::show(const std::string& line, double elapsed_s) {
  if (live_) {
    stream_ << "\r" + line.substr(0, usable_columns()) + "\x1b[K" << std::flush;
    is_drawn_ = true;
  } else if (elapsed_s >= next_line_at_s_) {
    next_line_at_s_ = elapsed_s + std::clamp(elapsed_s / 4, shortest_gap_s, longest_gap_s);
    say(line);
  }
}

void ProgressLine::say(const std::string& line) {
  erase();
  stream_ << line + "\n" << std::flush;
}

void ProgressLine::erase() {
  if (std::exchange(is_drawn_, false)) stream_ << "\r\x1b[K" << std::flush;
}

}  // namespace stalemate::cli
