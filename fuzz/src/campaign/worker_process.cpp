#include "campaign/worker_process.hpp"

#include <csignal>
#include <cstdio>
#include <cstring>

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "campaign/cause.hpp"

// Present in a build for line coverage, whose counts _exit would otherwise lose.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] int __llvm_profile_write_file();

namespace stalemate::fuzz {
namespace {

[[noreturn]] void work(const Engine& engine, PlanExecutor executor, pid_t parent) {
  // The parent decides when to stop, and takes its workers with it however it ends.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, SIG_IGN);
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  int status = 0;
  try {
    if (::getppid() == parent) engine(executor);
  } catch (const std::exception& failure) {
    fmt::print(stderr, "stalemate: worker: {}\n", failure.what());
    status = 1;
  }
  exit_worker(status);
}

void send(int output, RunReport report) {
  const std::string encoded = encode(std::move(report));
  for (std::string_view left = encoded; !left.empty();) {
    const ssize_t written = ::write(output, left.data(), left.size());
    if (written < 0 && errno != EINTR) {
      throw std::system_error(errno, std::generic_category(), "cannot reach the parent");
    }
    left.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

std::string describe_end(int status) {
  if (WIFSIGNALED(status)) {
    return fmt::format("ended by signal {} ({})", WTERMSIG(status), ::strsignal(WTERMSIG(status)));
  }
  return fmt::format("exited with status {}", WEXITSTATUS(status));
}

}  // namespace

void exit_worker(int status) {
  if (__llvm_profile_write_file != nullptr) __llvm_profile_write_file();
  // The parent's destructors and exit handlers are not ours to run.
  ::_exit(status);
}

WorkerProcess::WorkerProcess(const sim::WorldType& world, const Engine& engine,
                             const CampaignOptions& options, const WorkerContext& context)
    : hang_limit_(options.hang_limit) {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe for a worker");
  }
  std::fflush(nullptr);
  const pid_t parent = ::getpid();
  const pid_t child = ::fork();
  const int error = errno;
  if (child == 0) {
    ::close(ends[0]);
    const auto to_parent = [&](RunReport report) { send(ends[1], std::move(report)); };
    work(engine, PlanExecutor(world, options, context, *recorder_, to_parent), parent);
  }
  ::close(ends[1]);
  if (child < 0) {
    ::close(ends[0]);
    throw std::system_error(error, std::generic_category(), "cannot start a worker");
  }
  pid_ = child;
  input_ = ends[0];
}

WorkerProcess::~WorkerProcess() {
  if (!ended()) {
    ::kill(pid_, SIGKILL);
    reap();
  }
  ::close(input_);
}

int WorkerProcess::reap() {
  int status = 0;
  while (::waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  pid_ = 0;
  return status;
}

std::vector<RunReport> WorkerProcess::collect() {
  std::array<char, 65536> block;
  const ssize_t size = ::read(input_, block.data(), block.size());
  if (size < 0 && errno == EINTR) return {};
  if (size <= 0) {
    const int status = reap();
    if (status == 0 && recorder_->size == 0) return {};
    return {report_death(status)};
  }

  unread_.append(block.data(), size);
  std::string_view bytes = unread_;
  std::vector<RunReport> reports;
  while (auto report = take_report(bytes)) {
    if (report->provisional) {
      provisional_ = std::move(report);
    } else {
      provisional_.reset();
      reports.push_back(std::move(*report));
    }
  }
  unread_.erase(0, unread_.size() - bytes.size());
  return reports;
}

void WorkerProcess::watch_for_hang(Duration passed) {
  const std::uint64_t pulse = recorder_->pulse;
  silence_ = std::exchange(last_pulse_, pulse) == pulse ? silence_ + passed : 0s;
  if (silence_ > hang_limit_ && !ended()) ::kill(pid_, SIGKILL);
}

RunReport WorkerProcess::report_death(int status) {
  died_ = true;
  const bool hung = silence_ > hang_limit_;
  if (recorder_->size == 0) {
    throw std::runtime_error(
        fmt::format("a worker {} outside any run", hung ? "hung" : describe_end(status)));
  }
  const Symptom symptom{std::string(hung ? worker_hang : worker_crash),
                        hung ? "a run did not end" : "a worker " + describe_end(status)};
  RunReport report = provisional_.value_or(
      RunReport{.run = recorder_->run, .steps = recorder_->steps, .inconclusive = true});
  report.failures.push_back({.id = finding_id(symptom),
                             .failure = {symptom, symptom.what},
                             .scenario_text = std::string(recorder_->scenario_text()),
                             .steps = recorder_->steps});
  return report;
}

}  // namespace stalemate::fuzz
