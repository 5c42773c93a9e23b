#include <random>

#include <fmt/core.h>

#include "commands.hpp"
#include "inputs.hpp"
#include "stalemate/fuzz/generate.hpp"
#include "stalemate/runtime/hash.hpp"
#include "supervise.hpp"

namespace stalemate::cli {
namespace {

constexpr Duration default_time = 60s;

}  // namespace

int fuzz_command(const Invocation& invocation, const FuzzFlags& flags) {
  const sim::WorldType& world = invocation.world;
  fuzz::CampaignOptions options = flags.campaign;
  check_defects(world, options.defects);
  const fuzz::Aim aim(world, flags.only, flags.skip);
  options.skipped_invariants = aim.skipped_invariants();
  if (!options.runs && !options.time) options.time = default_time;
  options.folder = make_report_folder(flags.out);

  const std::uint64_t seed = flags.seed ? *flags.seed : std::random_device()();
  invocation.err << fmt::format("{}, seed {}\n", flags.engine, seed);
  const fuzz::Engine engine = fuzz::numbered_plans(
      [&](std::uint64_t run) { return fuzz::draw_plan(world, mix(mix(0, seed), run), aim); });
  return supervise(invocation, engine, options, {.engine = flags.engine, .seed = seed});
}

}  // namespace stalemate::cli
