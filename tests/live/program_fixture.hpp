#pragma once

#include <cstdlib>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "outside_fixture.hpp"

namespace stalemate::test {

/// Commands with one of the small programs in tests/programs, on the simulated clock.
class ProgramCommand : public LiveCommand {
 protected:
  using Words = std::vector<std::string>;

  static std::string source_of(const std::string& file) {
    return STALEMATE_SOURCE_DIR "/tests/programs/" + file;
  }

  /// Compiles it once for the whole test program. In `command`, {0} is the source and {1} the
  /// result.
  static std::string compiled(const std::string& file, const std::string& command) {
    static const ScratchFolder binaries;
    const std::string binary = binaries / (file + ".bin");
    if (!std::filesystem::exists(binary)) {
      const std::string line = fmt::format(fmt::runtime(command), source_of(file), binary);
      EXPECT_EQ(std::system(line.c_str()), 0) << line;
    }
    return binary;
  }

  static Words probe(Words what) {
    const std::string binary = compiled(
        "probe.c", "'" STALEMATE_COMPILER "' -x c -Wall -Wextra -Werror -pthread '{0}' -o '{1}'");
    what.insert(what.begin(), {binary, "{kubernetes}"});
    return what;
  }

  static Words copier(const std::string& language) {
    if (language == "python") return {"/usr/bin/python3", source_of("copier.py"), "{kubernetes}"};
    if (language == "node") return {"node", source_of("copier.js"), "{kubernetes}"};
    return in_go("copier.go");
  }

  static Words in_go(const std::string& file) {
    return {
        compiled(file, "CGO_ENABLED=0 GOCACHE=\"$(dirname '{1}')/cache\" go build -o '{1}' '{0}'"),
        "{kubernetes}"};
  }

  int with_program(Words words, const Words& command) {
    words.emplace_back("--");
    words.insert(words.end(), command.begin(), command.end());
    return stalemate(words);
  }

  int run(const std::string& rest, const Words& command, Words flags = {"--trace"}) {
    flags.insert(flags.begin(), {"run", scenario(rest)});
    return with_program(flags, command);
  }

  /// For a command with --json.
  nlohmann::json result(std::size_t index = 0) const {
    return nlohmann::json::parse(out).at("results").at(index);
  }

  static constexpr const char* one_minute = "steps: [apply-configmap: {name: given}, wait: 1m]";
};

}  // namespace stalemate::test
