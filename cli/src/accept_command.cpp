#include <algorithm>

#include "commands.hpp"
#include "stalemate/fuzz/nights/accepted.hpp"
#include "stalemate/program/check_names.hpp"
#include "stalemate/reports/quoting.hpp"

namespace stalemate::cli {
namespace {

std::string without_hash(const std::string& id) {
  return id.substr(0, id.rfind('-'));
}

/// This gives a better hint than a search for a misspelt ID would.
void check_finding_id(const sim::WorldType& world, const std::string& id) {
  if (!fuzz::is_finding_id(id)) {
    throw sim::InputError("'" + id + "' is not a finding's ID, such as history-minimal-3fa9c1d2");
  }
  std::vector<std::string> names = sim::names_in(world.invariants);
  for (const auto other :
       {fuzz::harness_failure, fuzz::worker_crash, fuzz::worker_hang, sim::escaped_exception,
        sim::twin_alarm, sim::nondeterminism, program::user_check, program::check::keeps_running})
    names.emplace_back(other);
  for (std::string& name : names) name = without_hash(fuzz::finding_id({name, ""}));
  names.push_back(without_hash(fuzz::finding_id({"", std::string(sim::differing_state)})));
  if (std::ranges::count(names, without_hash(id)) == 0) {
    throw sim::unknown_name("invariant", without_hash(id), names);
  }
}

}  // namespace

int accept_command(const Invocation& invocation, const AcceptFlags& flags) {
  check_finding_id(invocation.world, flags.id);
  if (flags.reason.find_first_not_of(" \t\r\n") == std::string::npos) {
    throw sim::InputError("--reason: it must not be empty");
  }
  invocation.outputs.claim_for_update(flags.accepted);
  const fuzz::AcceptedNow now =
      fuzz::accept_finding(flags.accepted, flags.id, flags.reason, flags.from);

  std::string done = "accepted " + flags.id + " in " + flags.accepted + "; commit that file\n";
  done += "it covers " + reports::counted(now.scenarios, "scenario") + ", with those of:\n";
  for (const auto& folder : now.sources)
    done += "  " + (folder.empty() ? "." : folder.string()) + "\n";
  if (!now.earlier_reason.empty() && now.earlier_reason != flags.reason) {
    done += "its reason was: " + now.earlier_reason + "\n";
  }
  invocation.out << reports::printable(done);
  return exit_clean;
}

}  // namespace stalemate::cli
