#include <ostream>

#include "commands.hpp"
#include "inputs.hpp"
#include "stalemate/cli/command_line.hpp"
#include "stalemate/fuzz/engines.hpp"
#include "stalemate/reports/quoting.hpp"

namespace stalemate::cli {
namespace {

constexpr std::string_view usage = R"(A plain libFuzzer target, whose inputs are scenario files.
It takes libFuzzer's flags and corpus folders (see -help=1), and these:
  --defect=NAME      Switch a defect on
  --only=NAME        Keep to this subsystem, verb or invariant
  --skip=NAME        Leave it out
  --twin             Compare each state at rest with a fault-free run's
  --out=DIR          Where findings/ goes (default: stalemate-out/libfuzzer)
  --stop-on-finding  Abort at the first finding, as libFuzzer expects of a target
)";

struct TargetFlags {
  fuzz::CampaignOptions options{.folder = "stalemate-out/libfuzzer"};
  std::vector<std::string> only;
  std::vector<std::string> skip;
};

/// libFuzzer ignores words that start with two dashes, and hands them on to the processes that it
/// starts. It would take a value in a word of its own for a corpus.
void take_flag(const std::string& word, TargetFlags& flags) {
  const std::size_t sign = word.find('=');
  const std::string name = word.substr(0, sign);
  const auto value = [&] {
    if (sign != std::string::npos && sign + 1 < word.size()) return word.substr(sign + 1);
    throw sim::InputError("write this flag as " + name + "=VALUE");
  };
  if (name == "--defect") {
    flags.options.defects.push_back(value());
  } else if (name == "--only") {
    flags.only.push_back(value());
  } else if (name == "--skip") {
    flags.skip.push_back(value());
  } else if (name == "--out") {
    flags.options.folder = value();
  } else if (word == "--twin") {
    flags.options.twin = true;
  } else if (word == "--stop-on-finding") {
    flags.options.stop_on_finding = true;
  } else {
    throw sim::unknown_name(
        "flag", word, {"--defect", "--only", "--skip", "--out", "--twin", "--stop-on-finding"});
  }
}

}  // namespace

int run_libfuzzer_target(const sim::WorldType& world, const std::vector<std::string>& arguments,
                         std::ostream& out, std::ostream& err) try {
  TargetFlags flags;
  for (const std::string& word : arguments) {
    if (word == "--help") {
      out << usage;
      return exit_clean;
    }
    if (word.starts_with("--")) take_flag(word, flags);
  }
  world.validate();
  check_defects(world, flags.options.defects);
  const fuzz::SearchFilter filter(world, flags.only, flags.skip);
  flags.options.skipped_invariants = filter.skipped_invariants();
  flags.options.on_finding = [&](const fuzz::Finding& finding) {
    err << reports::printable("found " + finding.file.string() + ": " + finding.failure.message)
        << '\n';
  };
  fuzz::run_fuzz_target(world, filter, flags.options, arguments,
                        [&](const fuzz::CampaignSummary& summary) {
                          for (const std::string& reason : summary.inconclusive_reasons()) {
                            err << "inconclusive: " << reports::printable(reason) << '\n';
                          }
                          return exit_status(summary.outcome());
                        });
} catch (const std::exception& failure) {
  return explain(failure, err);
}

}  // namespace stalemate::cli
