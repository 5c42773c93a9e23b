#include "system/scratch_folder.hpp"

#include <array>
#include <csignal>
#include <cstdlib>

#include <fcntl.h>
#include <sys/wait.h>

namespace stalemate::program {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void remove_when_closed(int lifeline, const fs::path& folder) {
  sigset_t all;
  ::sigfillset(&all);
  ::sigprocmask(SIG_SETMASK, &all, nullptr);
  ::setsid();
  ::dup2(lifeline, STDIN_FILENO);
  ::close_range(STDOUT_FILENO, ~0U, 0);
  for (char byte = 0; ::read(STDIN_FILENO, &byte, 1) > 0;) {
  }
  // The program is killed at the same moment, and may get one more file in.
  for (std::error_code ignored;
       fs::exists(folder, ignored) && fs::remove_all(folder, ignored) > 0;) {
    if (ignored && ignored != std::errc::directory_not_empty) break;
  }
  ::_exit(0);
}

}  // namespace

ScratchFolder::ScratchFolder(const fs::path& parent) {
  std::string name = parent / "stalemate-XXXXXX";
  checked(::mkdtemp(name.data()) != nullptr ? 0 : -1, "cannot make a folder in " + parent.string());
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

ScratchRoot::ScratchRoot() : folder_(fs::absolute(fs::temp_directory_path())) {
  std::array<int, 2> ends{};
  checked(::pipe2(ends.data(), O_CLOEXEC), "cannot make a pipe");
  const Descriptor far_end(ends[0]);
  lifeline_ = Descriptor(ends[1]);
  // Twice, so that it is no child of ours, whose end a tracer would hear of.
  const pid_t child = checked(::fork(), "cannot start a process");
  if (child == 0) {
    if (::fork() == 0) remove_when_closed(*far_end, path());
    ::_exit(0);
  }
  while (::waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
}

}  // namespace stalemate::program
