#pragma once

#include <sstream>

#include <gmock/gmock.h>

#include "stalemate/cli/command_line.hpp"
#include "support/lease_world.hpp"
#include "support/scratch_folder.hpp"

namespace stalemate::test {

/// The command line, given to the toy world.
class CommandTest : public testing::Test {
 protected:
  /// Returns the exit status, and leaves what it printed in `out` and `err`.
  int stalemate(std::vector<std::string> words) {
    words.insert(words.begin(), "stalemate");
    std::ostringstream out_stream;
    std::ostringstream err_stream;
    const int status = cli::run_command_line(world, words, out_stream, err_stream);
    out = out_stream.str();
    err = err_stream.str();
    return status;
  }

  void expect_refusal(const std::vector<std::string>& words, const std::string& cause) {
    EXPECT_EQ(stalemate(words), 2) << cause;
    EXPECT_THAT(err, testing::HasSubstr(cause));
    EXPECT_EQ(out, "");
  }

  std::string scenario(const std::string& name, const std::string& text) const {
    return scratch.write(name, "version: 1\n" + text + "\n");
  }

  /// These break observer-agrees if this defect is on.
  static inline const std::string defect = "observer-never-reconnects";
  static inline const std::string risky_steps =
      "steps: [stamp: {name: a}, break-streams: {process: observer}, want: {lease: a}]";

  sim::WorldType world = toy::make_lease_world();
  ScratchFolder scratch;
  std::string out;
  std::string err;
};

}  // namespace stalemate::test
