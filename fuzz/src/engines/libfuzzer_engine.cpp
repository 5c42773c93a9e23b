#include <cstdio>

#include <fmt/format.h>

#include "engines/libfuzzer_driver.hpp"
#include "stalemate/fuzz/corpus.hpp"
#include "stalemate/runtime/hash.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"
#include "stalemate/sim/runner/child_process.hpp"

namespace stalemate::fuzz {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> arguments_for(std::uint64_t seed, std::size_t room,
                                       const fs::path& folder) {
  // Zero would ask libFuzzer for a seed from the clock.
  std::vector<std::string> arguments{"stalemate", plain_schedule,
                                     fmt::format("-seed={}", seed % 0x7fffffff + 1),
                                     fmt::format("-max_len={}", room)};
  // Crashes, hangs and signals are the parent's business.
  for (const char* flag :
       {"timeout", "rss_limit_mb", "detect_leaks", "handle_segv", "handle_bus", "handle_abrt",
        "handle_ill", "handle_fpe", "handle_int", "handle_term", "handle_xfsz", "print_funcs"}) {
    arguments.push_back(fmt::format("-{}=0", flag));
  }
  arguments.push_back("-artifact_prefix=" + (fs::absolute(folder) / "").string());
  arguments.push_back(fs::absolute(folder / "corpus").string());
  return arguments;
}

}  // namespace

Engine libfuzzer_engine(const sim::WorldType& world, Search search, const fs::path& folder) {
  if (search.from) search.corpus.push_back(*search.from);
  fs::create_directories(folder / "corpus");
  add_to_corpus(folder / "corpus", search.corpus);
  std::size_t room = least_input_room;
  for (const sim::Plan& plan : std::exchange(search.corpus, {})) {
    room = std::max(room, 2 * sim::print_scenario({.plan = plan}).size());
  }

  return [&world, search = std::move(search), room, folder](Worker& worker) {
    const fs::path log = folder / fmt::format("worker-{}.log", worker.serial());
    if (std::freopen(log.c_str(), "w", stderr) == nullptr) sim::exit_child(1);
    const std::uint64_t seed = mix(mix(0, search.seed), worker.serial());
    drive_libfuzzer(world, search, worker, arguments_for(seed, room, folder));
  };
}

}  // namespace stalemate::fuzz
