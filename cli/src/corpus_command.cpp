#include <fmt/core.h>

#include "commands.hpp"
#include "stalemate/fuzz/corpus.hpp"
#include "stalemate/reports/quoting.hpp"

namespace stalemate::cli {

int minimise_command(const Invocation& invocation, const MinimiseFlags& flags) {
  for (const std::string& folder : flags.folders) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(folder, ignored)) {
      throw sim::InputError("there is no such folder").in_file(folder);
    }
  }
  const std::filesystem::path target = flags.out.empty() ? flags.folders.front() : flags.out;
  sim::Runner runner = make_runner(invocation);
  const fuzz::Minimised result = fuzz::minimise_corpus(
      runner, {flags.folders.begin(), flags.folders.end()}, target, warnings_of(invocation));
  invocation.out << reports::printable(fmt::format(
      "{}: kept {} of {}, with {} in all, which reach {}\n", target.string(), result.entries,
      reports::counted(result.entries_before, "plan"), reports::counted(result.steps, "step"),
      reports::counted(result.features, "feature")));
  return exit_status(result.outcome);
}

}  // namespace stalemate::cli
