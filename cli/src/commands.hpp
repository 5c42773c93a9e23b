#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "stalemate/fuzz/campaign.hpp"
#include "stalemate/fuzz/corpus.hpp"
#include "stalemate/fuzz/storage/outputs.hpp"
#include "stalemate/program/program_world.hpp"
#include "stalemate/reports/outside_program.hpp"

/// Each command takes its parsed flags and returns the exit status. It throws InputError for bad
/// input, before it has run anything.
namespace stalemate::cli {

inline constexpr int exit_clean = 0;
inline constexpr int exit_found = 1;
inline constexpr int exit_bad_input = 2;
inline constexpr int exit_inconclusive = 3;

int exit_status(sim::Outcome outcome);
/// Prints what went wrong, and returns the exit status for it.
int explain(const std::exception& failure, std::ostream& err);

struct Invocation {
  const sim::WorldType& world;
  std::string program;
  std::ostream& out;
  std::ostream& err;
  fuzz::Outputs& outputs;
  bool json = false;
  Duration hang_limit = sim::default_hang_limit;
  /// The words after `--`.
  std::vector<std::string> outside_command;
  /// Set if that is a program which takes part in the runs. `world` is then the one that has it.
  program::ProgramWorld* program_world = nullptr;
  std::optional<reports::OutsideProgram> outside;
};

struct ProgramFlags {
  std::vector<std::string> replace;
  std::vector<std::string> allow_connect;
  std::string check;
  /// The rest are for `live`.
  bool on_real_clock = false;
  bool unconfined = false;
  program::Timeouts timeouts = program::simulated_clock_timeouts;
};
/// Calls `command` with the outside program in the invocation's world, if one was given.
int with_outside_program(const Invocation& invocation, const ProgramFlags& flags,
                         const std::function<int(const Invocation&)>& command);

sim::Runner make_runner(const Invocation& invocation);
void announce_report(const Invocation& invocation, const std::filesystem::path& folder);
fuzz::Warn warnings_of(const Invocation& invocation);

struct RunFlags {
  std::vector<std::string> paths;
  std::optional<std::uint64_t> seed;
  std::uint64_t seeds = 1;
  std::vector<std::string> defects;
  bool strict = false;
  bool trace = false;
  sim::Checks checks;
  std::optional<EventNumber> break_at;
  std::string junit;
  std::string out;
};
int run_command(const Invocation& invocation, const RunFlags& flags);

struct ManifestFlags {
  std::vector<std::string> install;
  std::vector<std::string> samples;
};

struct FuzzFlags {
  /// The default depends on whether there is a program.
  std::string engine;
  ManifestFlags manifests;
  std::optional<std::uint64_t> seed;
  std::string corpus;
  std::string from;
  std::vector<std::string> only;
  std::vector<std::string> skip;
  bool no_invariants = false;
  std::string out;
  fuzz::CampaignOptions campaign;
};
int fuzz_command(const Invocation& invocation, const FuzzFlags& flags);

struct ExploreFlags {
  std::string file;
  ManifestFlags manifests;
  std::optional<std::uint64_t> seed;
  std::string out;
  fuzz::CampaignOptions campaign;
};
int explore_command(const Invocation& invocation, const ExploreFlags& flags);

struct MinimiseFlags {
  std::vector<std::string> folders;
  std::string out;
};
int minimise_command(const Invocation& invocation, const MinimiseFlags& flags);

struct ShrinkFlags {
  std::string file;
  std::string out;
  std::vector<std::string> defects;
  std::optional<std::uint64_t> seed;
  std::uint64_t budget = 10'000;
};
int shrink_command(const Invocation& invocation, const ShrinkFlags& flags);

struct ReportFlags {
  std::vector<std::string> folders;
  std::string out;
  std::string history;
  std::string accepted;
};
int report_command(const Invocation& invocation, const ReportFlags& flags);

inline constexpr const char* default_accepted_file = "accepted-findings.json";

struct AcceptFlags {
  std::string id;
  std::string reason;
  std::string accepted = default_accepted_file;
  std::string from = ".";
};
int accept_command(const Invocation& invocation, const AcceptFlags& flags);

struct PromoteFlags {
  std::string finding;
  std::string to;
  std::string name;
};
int promote_command(const Invocation& invocation, const PromoteFlags& flags);

struct ServeFlags {
  /// The defaults depend on whether there is a command.
  std::optional<std::uint64_t> consul_port;
  std::optional<std::uint64_t> kubernetes_port;
  std::vector<std::string> install;
  std::vector<std::string> without;
  bool passing_checks = false;
  bool kubelet = false;
  bool load_balancers = false;
};
int serve_command(const Invocation& invocation, const ServeFlags& flags);

struct LiveFlags {
  std::string file;
  std::optional<std::uint64_t> seed;
  bool strict = false;
  bool trace = false;
  std::string junit;
  std::string out;
};
int live_command(const Invocation& invocation, const LiveFlags& flags);

struct SchemaFlags {
  std::string out;
};
int schema_command(const Invocation& invocation, const SchemaFlags& flags);

struct ListFlags {
  std::string topic;
  std::string name;
};
int list_command(const Invocation& invocation, const ListFlags& flags);

}  // namespace stalemate::cli
