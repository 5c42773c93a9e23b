#pragma once

#include <csignal>
#include <sstream>

#include <gmock/gmock.h>

#include "stalemate/cli/command_line.hpp"
#include "support/built_in_world.hpp"
#include "support/scratch_folder.hpp"

namespace stalemate::test {

/// `live`, with a few lines of bash for the outside program. They run in the scratch folder, and
/// have `$kubernetes`, `$consul` and the functions below.
class LiveCommand : public testing::Test {
 protected:
  static constexpr const char* prelude = R"sh(
    cd "$1"; kubernetes=$2; consul=$3
    # open URL METHOD PATH [BODY [TYPE]]: sends a request, whose answer is then on descriptor 3.
    open() {
      exec 3<>"/dev/tcp/127.0.0.1/${1##*:}"
      printf '%s %s HTTP/1.0\r\nContent-Type: %s\r\nContent-Length: %s\r\n\r\n%s' \
        "$2" "$3" "${5:-application/json}" "${#4}" "$4" >&3
    }
    call() { open "$@"; cat <&3; echo; }
    hello() { call "$kubernetes" GET /healthz; }
    maps=/api/v1/namespaces/default/configmaps
    # make_map NAME: prints the status.
    make_map() {
      call "$kubernetes" POST $maps '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"'$1'"}}' |
        sed -n '1s/^[^ ]* \([0-9]*\).*/\1/p'
    }
  )sh";

  /// For a program that keeps notes in files, or that makes things of its own accord.
  static constexpr const char* one_run_only =
      "skip: [restart-changes-nothing, fault-free-twin, fresh-start]\n";

  /// Returns the exit status, and leaves what it printed in `out` and `err`.
  int stalemate(std::vector<std::string> words) {
    words.insert(words.begin(), "stalemate");
    std::ostringstream out_stream;
    std::ostringstream err_stream;
    const int status = cli::run_command_line(*world, words, out_stream, err_stream);
    out = out_stream.str();
    err = err_stream.str();
    return status;
  }

  std::string scenario(const std::string& rest) const {
    return scratch.write("test.yaml", "version: 1\nworld: " + setup + "\n" + rest + "\n");
  }

  int live(const std::string& rest, const std::string& script,
           std::vector<std::string> flags = {}) {
    flags.insert(flags.begin(),
                 {"live", scenario(rest), "--replace", replaced, "--quiet-for", "50ms"});
    flags.insert(flags.end(), {"--", "bash", "-c", prelude + script, "bash", scratch.path(),
                               "{kubernetes}", "{consul}"});
    return stalemate(flags);
  }

  /// A step that waits for the program to have made that ConfigMap, so that no test races it.
  static std::string until_made(const std::string& name) {
    return "wait: {until: {table: objects, where: {name: " + name + "}, count: 1}}";
  }

  /// The process IDs in a file of the scratch folder.
  std::vector<pid_t> processes_in(const std::string& file) const {
    std::istringstream text(text_of(scratch / file));
    return {std::istream_iterator<pid_t>(text), {}};
  }
  static bool exists(pid_t process) { return ::kill(process, 0) == 0; }

  const sim::WorldType* world = &built_in_world();
  std::string setup = "{kubernetes: {}}";
  std::string replaced = "statefulset-controller";
  ScratchFolder scratch;
  std::string out;
  std::string err;
};

}  // namespace stalemate::test
