#include "system/launcher.hpp"

#include <cstring>

#include <fmt/format.h>
#include <sys/wait.h>

namespace stalemate::program {

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

End End::of_wait_status(int status) {
  if (WIFSIGNALED(status)) {
    const int signal = WTERMSIG(status);
    return {true, fmt::format("was ended by signal {} ({})", signal, ::strsignal(signal))};
  }
  return {status != 0, fmt::format("exited with status {}", WEXITSTATUS(status)), true,
          WEXITSTATUS(status)};
}

End End::of_start_error(int error) {
  return {true, fmt::format("could not be started: {}", std::strerror(error)), false};
}

}  // namespace stalemate::program
