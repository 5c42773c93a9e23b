#include "wiring/output_log.hpp"

#include <algorithm>
#include <array>
#include <span>

#include <fcntl.h>

namespace stalemate::program {
namespace {

constexpr std::size_t most_bytes_kept = 4 << 20;
constexpr std::size_t longest_kept_line = 4000;

}  // namespace

OutputLog::OutputLog() {
  std::array<int, 2> ends{};
  checked(::pipe2(ends.data(), O_CLOEXEC), "cannot make a pipe for the program's output");
  read_end_ = Descriptor(ends[0]);
  write_end_ = Descriptor(ends[1]);
  ::fcntl(*read_end_, F_SETFL, O_NONBLOCK);
}

bool OutputLog::take(Instant now) {
  std::array<char, 64 << 10> bytes;
  const ssize_t size = ::read(*read_end_, bytes.data(), bytes.size());
  for (const char byte : std::span(bytes.data(), std::max<ssize_t>(size, 0))) {
    unfinished_.time = now;
    if (byte == '\n') {
      add(now, std::exchange(unfinished_.text, {}));
    } else if (unfinished_.text.size() < longest_kept_line) {
      unfinished_.text += byte;
    }
  }
  return size > 0;
}

void OutputLog::add(Instant now, std::string line) {
  bytes_kept_ += line.size() + sizeof(sim::OutputLine);
  lines_.push_back({now, std::move(line)});
  for (; bytes_kept_ > most_bytes_kept; lines_.pop_front()) {
    bytes_kept_ -= lines_.front().text.size() + sizeof(sim::OutputLine);
  }
}

std::vector<sim::OutputLine> OutputLog::lines() const {
  std::vector<sim::OutputLine> all(lines_.begin(), lines_.end());
  if (!unfinished_.text.empty()) all.push_back(unfinished_);
  return all;
}

std::string OutputLog::last_lines(std::string_view separator) const {
  constexpr std::size_t most_lines = 20;
  constexpr std::size_t longest_line = 400;
  const std::vector<sim::OutputLine> all = lines();
  std::string text;
  for (const sim::OutputLine& line : std::span(all).last(std::min(all.size(), most_lines))) {
    text.append(separator).append(line.text, 0, longest_line);
  }
  return text;
}

}  // namespace stalemate::program
