#include "commands.hpp"

#include "stalemate/reports/quoting.hpp"

namespace stalemate::cli {

int exit_status(sim::Outcome outcome) {
  if (outcome == sim::Outcome::pass) return exit_clean;
  return outcome == sim::Outcome::inconclusive ? exit_inconclusive : exit_found;
}

int explain(const std::exception& failure, std::ostream& err) {
  const bool bad_input = dynamic_cast<const sim::InputError*>(&failure) != nullptr;
  err << (bad_input ? "" : "stalemate failed: ") << reports::printable(failure.what()) << '\n';
  return bad_input ? exit_bad_input : exit_inconclusive;
}

sim::Runner make_runner(const Invocation& invocation) {
  return sim::Runner(invocation.world, {.hang_limit = invocation.hang_limit});
}

void announce_report(const Invocation& invocation, const std::filesystem::path& folder) {
  (invocation.json ? invocation.err : invocation.out)
      << "report: " << reports::printable((folder / "index.html").string()) << '\n';
}

fuzz::Warn warnings_of(const Invocation& invocation) {
  return [&invocation](const std::string& warning) {
    invocation.err << "warning: " << reports::printable(warning) << '\n';
  };
}

}  // namespace stalemate::cli
