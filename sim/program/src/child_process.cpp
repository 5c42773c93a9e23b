#include "child_process.hpp"

#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "subreaper.hpp"

namespace stalemate::program {
namespace {

std::vector<std::string> environment_with(const ChildProcess::Variables& variables) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!variables.contains(std::string(*entry, std::strcspn(*entry, "="))))
      entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : variables) {
    if (value) entries.push_back(name + "=" + *value);
  }
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

ChildProcess::End end_in(const subreaper::Report& report) {
  if (report.start_error != 0) {
    return {true, fmt::format("could not be started: {}", std::strerror(report.start_error))};
  }
  if (WIFSIGNALED(report.status)) {
    const int signal = WTERMSIG(report.status);
    return {true, fmt::format("was ended by signal {} ({})", signal, ::strsignal(signal))};
  }
  return {report.status != 0, fmt::format("exited with status {}", WEXITSTATUS(report.status))};
}

}  // namespace

ChildProcess::ChildProcess(std::vector<std::string> words, const Variables& variables, Tail& output)
    : output_(output) {
  std::vector<std::string> environment = environment_with(variables);
  const std::vector<char*> word_list = pointers_to(words);
  const std::vector<char*> environment_list = pointers_to(environment);
  std::array sockets{-1, -1};
  std::array pipe{-1, -1};
  if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets.data()) == 0 &&
      ::pipe2(pipe.data(), O_CLOEXEC) == 0 && ::fcntl(pipe[0], F_SETFL, O_NONBLOCK) == 0) {
    subreaper_ = ::fork();
  }
  if (subreaper_ == 0)
    subreaper::run(sockets[1], pipe[1], word_list.data(), environment_list.data());
  if (subreaper_ < 0) end_ = end_in({.start_error = errno});
  socket_ = sockets[0];
  pipe_ = pipe[0];
  for (const int theirs : {sockets[1], pipe[1]}) {
    if (theirs >= 0) ::close(theirs);
  }
}

ChildProcess::~ChildProcess() {
  if (socket_ >= 0) ::close(socket_);
  while (subreaper_ > 0 && ::waitpid(subreaper_, nullptr, 0) < 0 && errno == EINTR) {
  }
  if (pipe_ < 0) return;
  take_output();
  ::close(pipe_);
}

void ChildProcess::set_paused(bool paused) {
  if (end_ || std::exchange(paused_, paused) == paused) return;
  const subreaper::Command command =
      paused ? subreaper::Command::pause : subreaper::Command::resume;
  ::send(socket_, &command, sizeof command, MSG_NOSIGNAL);
}

void ChildProcess::poll() {
  if (end_) return;
  subreaper::Report report;
  const ssize_t size = ::recv(socket_, &report, sizeof report, MSG_DONTWAIT);
  if (size == sizeof report) end_ = end_in(report);
  if (size == 0) end_ = {true, "was lost: something ended the process that kept it"};
  // Second, so that the last words of a program that has ended are in.
  take_output();
}

// One pipeful at a time, so that a program which prints without pause cannot hold up the run.
void ChildProcess::take_output() {
  std::array<char, 64 << 10> bytes;
  const ssize_t size = ::read(pipe_, bytes.data(), bytes.size());
  if (size > 0) output_.add({bytes.data(), static_cast<std::size_t>(size)});
}

}  // namespace stalemate::program
