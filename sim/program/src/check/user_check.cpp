#include "check/user_check.hpp"

#include <algorithm>
#include <csignal>

#include <fmt/format.h>

#include "stalemate/sim/run.hpp"

namespace stalemate::program {
namespace {

// What a shell's exit status says about a command that gave none of its own.
constexpr int not_executable = 126;
constexpr int not_found = 127;
constexpr int signal_base = 128;

/// Takes the invariant's referee to the UserCheck, which is made before the stage is.
struct CheckReferee final : sim::Part {
  explicit CheckReferee(sim::Referee& given) : referee(given) {}
  sim::Referee& referee;
};

/// Empty if the command's end is a verdict.
std::string why_no_verdict(const End& end) {
  if (!end.status) return end.how;
  if (end.status == not_executable || end.status == not_found) {
    return fmt::format("could not be run: it {}, which is how a shell reports a command that {}",
                       end.how, end.status == not_found ? "it cannot find" : "it cannot execute");
  }
  const int signal = *end.status - signal_base;
  if (signal <= 0 || signal >= NSIG) return {};
  return fmt::format("{}, which is how a shell reports a command that signal {} has ended", end.how,
                     signal);
}

}  // namespace

sim::Invariant UserCheck::invariant() {
  return {.name = std::string(user_check),
          .doc = "The command of --check succeeds at each rest.",
          .make =
              [](sim::Stage& stage, sim::Referee& referee) {
                stage.add_part<CheckReferee>(referee);
                return std::unique_ptr<sim::Checker>();
              },
          .states_premise = true};
}

UserCheck::UserCheck(Launcher& launcher, const ProgramOptions& options,
                     const std::filesystem::path& folder)
    : launcher_(launcher), time_limit_(options.timeouts.settle_within) {
  if (options.check.empty()) return;
  const ApiUrls urls = ports_.emplace(launcher).urls();
  command_ = {.words = {"/bin/sh", "-c", with_urls(options.check, urls)},
              .environment = environment_for(urls, folder, "check-kubeconfig"),
              .is_check = true};
}

void UserCheck::join(sim::Stage& stage, const std::vector<std::string>& skipped_invariants) {
  if (!ports_ || std::ranges::count(skipped_invariants, user_check) > 0) return;
  referee_ = &stage.part<CheckReferee>().referee;
  ports_->join(stage, backends_of(stage.layout(), stage.layout().program()));
}

// Nothing says which processes the check depends on.
bool UserCheck::is_excused() {
  const std::vector<sim::Hindrance>& hindrances = referee_->conditions().hindrances;
  for (const sim::Hindrance& hindrance : hindrances) referee_->note_excuse(hindrance.process);
  return !hindrances.empty();
}

void UserCheck::start(Duration now) {
  if (referee_ == nullptr || is_excused()) return;
  ports_->answers = {};
  command_.output = output_.emplace().input();
  deadline_ = now + time_limit_;
  job_ = launcher_.start(command_);
}

void UserCheck::watch(std::vector<pollfd>& inputs) const {
  if (ports_) ports_->watch(inputs);
  if (output_) inputs.push_back({output_->descriptor(), POLLIN});
}

bool UserCheck::exchange() {
  const bool moved = ports_ && ports_->exchange();
  return (output_ && output_->take(referee_->now())) || moved;
}

void UserCheck::follow(Duration now) {
  if (!job_) return;
  if (const std::optional<End> end = job_->end()) {
    judge(*end);
  } else if (now >= deadline_) {
    give_up("did not end within " + to_text(time_limit_));
  }
}

void UserCheck::judge(const End& end) {
  if (const std::string cause = why_no_verdict(end); !cause.empty()) give_up(cause);
  const std::string output = stop();
  if (!end.failed) {
    referee_->premise_held();
    return;
  }
  // A lasting fault may have struck meanwhile, and one on a link can hit the user's calls too.
  if (is_excused()) return;
  if (referee_->conditions().faults_remain && ports_->answers.any_server_error) {
    referee_->note_excuse(sim::user_address);
    return;
  }
  const std::string refused =
      ports_->answers.unmodelled.describe(UnmodelledAnswers::Need::possible);
  if (!refused.empty()) give_up("failed after it asked for what is not modelled: " + refused);
  referee_->report({.what = "the command of --check fails at rest",
                    .keys = {"command --check"},
                    .expected = "exit status 0",
                    .actual = fmt::format("exit status {}; {}", end.status.value_or(0), output)});
}

std::string UserCheck::stop() {
  job_.reset();
  while (output_->take(referee_->now())) {
  }
  // A violation's texts are of one line each.
  const std::string lines = output_->last_lines(" | ");
  return lines.empty() ? "it printed nothing" : "its last output:" + lines.substr(2);
}

void UserCheck::give_up(const std::string& cause) {
  throw sim::Inconclusive(fmt::format("the command of --check {}; {}", cause, stop()));
}

}  // namespace stalemate::program
