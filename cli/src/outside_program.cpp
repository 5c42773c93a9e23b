#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands.hpp"
#include "stalemate/sim/plan/input_error.hpp"
#include "stop_signals.hpp"

namespace stalemate::cli {
namespace {

constexpr Duration hang_limit_with_program = 10min;

program::ProgramOptions options_of(const Invocation& invocation, const ProgramFlags& flags) {
  program::ProgramOptions options{.command = invocation.outside_command,
                                  .replace = flags.replace,
                                  .check = flags.check,
                                  .on_real_clock = flags.on_real_clock,
                                  .timeouts = flags.timeouts,
                                  .unconfined = flags.unconfined,
                                  .should_stop = StopSignals::came};
  for (const std::string& given : flags.allow_connect) {
    try {
      for (const auto& endpoint : program::resolve_endpoint(given))
        options.allowed.push_back(endpoint);
    } catch (const sim::InputError& error) {
      throw error.in_file("--allow-connect");
    }
  }
  return options;
}

std::vector<std::string> replay_words(const Invocation& invocation, const ProgramFlags& flags) {
  std::vector<std::string> words;
  const auto add_limit = [&](const char* flag, Duration program::Timeouts::* limit) {
    if (!flags.on_real_clock || flags.timeouts.*limit == program::real_clock_timeouts.*limit)
      return;
    words.insert(words.end(), {flag, to_text(flags.timeouts.*limit)});
  };
  add_limit("--quiet-for", &program::Timeouts::quiet_for);
  add_limit("--settle-within", &program::Timeouts::settle_within);
  add_limit("--connect-within", &program::Timeouts::connect_within);
  if (flags.unconfined) words.emplace_back("--unconfined");
  for (const std::string& given : flags.allow_connect)
    words.insert(words.end(), {"--allow-connect", given});
  if (!flags.check.empty()) words.insert(words.end(), {"--check", flags.check});
  if (!flags.replace.empty()) {
    words.insert(words.end(), {"--replace", fmt::format("{}", fmt::join(flags.replace, ","))});
  }
  words.emplace_back("--");
  words.insert(words.end(), invocation.outside_command.begin(), invocation.outside_command.end());
  return words;
}

}  // namespace

int with_outside_program(const Invocation& invocation, const ProgramFlags& flags,
                         const std::function<int(const Invocation&)>& command) {
  if (invocation.outside_command.empty()) {
    const char* const needer = flags.on_real_clock            ? "live"
                               : !flags.replace.empty()       ? "--replace"
                               : !flags.allow_connect.empty() ? "--allow-connect"
                               : !flags.check.empty()         ? "--check"
                                                              : nullptr;
    if (needer == nullptr) return command(invocation);
    throw sim::InputError(fmt::format("{} needs a command to run, last and after --", needer));
  }
  program::ProgramWorld with_program(invocation.world, options_of(invocation, flags));
  with_program.check_machine();
  reports::OutsideProgram outside{flags.on_real_clock, flags.replace, invocation.outside_command,
                                  replay_words(invocation, flags)};
  outside.check = flags.check;
  for (const sim::Invariant& invariant : invocation.world.invariants) {
    if (invariant.reads_memory && !(invariant.is_built_in && flags.replace.empty()))
      outside.skipped.push_back(invariant.name);
  }
  // One run then brings others, some of which last a simulated hour.
  const Duration hang_limit = invocation.hang_limit == sim::default_hang_limit
                                  ? hang_limit_with_program
                                  : invocation.hang_limit;
  return command({with_program.world(), invocation.program, invocation.out, invocation.err,
                  invocation.outputs, invocation.json, hang_limit, invocation.outside_command,
                  &with_program, std::move(outside)});
}

}  // namespace stalemate::cli
