#include <fmt/format.h>

#include "commands.hpp"
#include "run_progress.hpp"
#include "stalemate/fuzz/corpus.hpp"
#include "stalemate/reports/quoting.hpp"

namespace stalemate::cli {
namespace {

fuzz::Minimised minimise_into(const std::filesystem::path& target, const Invocation& invocation,
                              const MinimiseFlags& flags) {
  RunProgress progress(invocation, "reading the plans");
  const auto show = [&](const fuzz::MinimiseProgress& so_far) {
    progress.set_activity(
        so_far.measured < so_far.entries
            ? fmt::format("measuring plan {} of {}", so_far.measured + 1, so_far.entries)
            : fmt::format("{} of {} features covered by {}", so_far.covered, so_far.features,
                          reports::counted(so_far.kept, "plan")));
  };
  return fuzz::minimise_corpus(progress.runner(), {flags.folders.begin(), flags.folders.end()},
                               target, progress.warnings(), show);
}

}  // namespace

int minimise_command(const Invocation& invocation, const MinimiseFlags& flags) {
  for (const std::string& folder : flags.folders) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(folder, ignored)) {
      throw sim::InputError("there is no such folder").in_file(folder);
    }
  }
  const std::filesystem::path target = flags.out.empty() ? flags.folders.front() : flags.out;
  const fuzz::Minimised result = minimise_into(target, invocation, flags);
  invocation.out << reports::printable(fmt::format(
      "{}: kept {} of {}, with {} in all, which reach {}\n", target.string(), result.entries,
      reports::counted(result.entries_before, "plan"), reports::counted(result.steps, "step"),
      reports::counted(result.features, "feature")));
  return exit_status(result.outcome);
}

}  // namespace stalemate::cli
