#include "launchers/unconfined_launcher.hpp"

#include <array>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "launchers/subreaper.hpp"

namespace stalemate::program {
namespace {

class SubreaperJob final : public Job {
 public:
  explicit SubreaperJob(const Command& command) {
    const std::vector<char*> words = pointers_to(command.words);
    const std::vector<char*> environment = pointers_to(command.environment);
    std::array<int, 2> ends{};
    checked(::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()),
            "cannot start the program");
    socket_ = Descriptor(ends[0]);
    const Descriptor theirs(ends[1]);
    subreaper_ = checked(::fork(), "cannot start the program");
    if (subreaper_ == 0) {
      subreaper::run(*theirs, command.output, words.data(), environment.data(), !command.is_check);
    }
  }
  SubreaperJob(const SubreaperJob&) = delete;
  SubreaperJob& operator=(const SubreaperJob&) = delete;

  ~SubreaperJob() override {
    socket_ = {};
    while (::waitpid(subreaper_, nullptr, 0) < 0 && errno == EINTR) {
    }
  }

  void set_paused(bool paused) override {
    if (end_ || std::exchange(paused_, paused) == paused) return;
    const auto command = paused ? subreaper::Command::pause : subreaper::Command::resume;
    ::send(*socket_, &command, sizeof command, MSG_NOSIGNAL);
  }

  const std::optional<End>& end() override {
    if (end_) return end_;
    subreaper::Report report;
    const ssize_t size = ::recv(*socket_, &report, sizeof report, MSG_DONTWAIT);
    if (size == 0) end_ = {true, "was lost: something ended the process that kept it"};
    if (size == sizeof report) {
      end_ = report.start_error != 0 ? End::of_start_error(report.start_error)
                                     : End::of_wait_status(report.status);
    }
    return end_;
  }

 private:
  Descriptor socket_;
  pid_t subreaper_ = 0;
  bool paused_ = false;
  std::optional<End> end_;
};

}  // namespace

Listener UnconfinedLauncher::listen(std::uint16_t /*preferred_port*/) {
  Descriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  const int on = 1;
  ::setsockopt(*socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  checked(::bind(*socket, generic, size), "cannot listen on 127.0.0.1");
  checked(::listen(*socket, SOMAXCONN), "cannot listen on 127.0.0.1");
  ::getsockname(*socket, generic, &size);
  return {std::move(socket), ntohs(address.sin_port)};
}

std::unique_ptr<Job> UnconfinedLauncher::start(const Command& command) {
  return std::make_unique<SubreaperJob>(command);
}

}  // namespace stalemate::program
