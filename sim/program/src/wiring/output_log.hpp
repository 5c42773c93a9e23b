#pragma once

#include <deque>
#include <string_view>

#include "stalemate/sim/kernel/trace.hpp"
#include "system/descriptor.hpp"

namespace stalemate::program {

/// The end of what a program prints, with the simulated time of each line.
class OutputLog {
 public:
  /// Throws std::system_error.
  OutputLog();

  /// The program writes here.
  int input() const { return *write_end_; }
  /// Readable when there is something to take.
  int descriptor() const { return *read_end_; }
  /// Takes in one pipeful at most. Returns whether there was anything.
  bool take(Instant now);

  std::vector<sim::OutputLine> lines() const;
  /// For a message: each line after a `separator`. Empty if there is none.
  std::string last_lines(std::string_view separator = "\n    ") const;

 private:
  void add(Instant now, std::string line);

  Descriptor read_end_;
  Descriptor write_end_;
  std::deque<sim::OutputLine> lines_;
  std::size_t bytes_kept_ = 0;
  sim::OutputLine unfinished_;
};

}  // namespace stalemate::program
