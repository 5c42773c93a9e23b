#include "kubeconfig.hpp"

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include <fmt/core.h>
#include <unistd.h>

namespace stalemate::program {

Kubeconfig::Kubeconfig(const std::string& url)
    : path_(std::filesystem::absolute(std::filesystem::temp_directory_path()) /
            "stalemate-kubeconfig-XXXXXX") {
  const std::string text = fmt::format(R"(apiVersion: v1
kind: Config
clusters:
- name: stalemate
  cluster:
    server: {}
users:
- name: stalemate
  user: {{}}
contexts:
- name: stalemate
  context:
    cluster: stalemate
    user: stalemate
current-context: stalemate
)",
                                       url);
  const int file = ::mkstemp(path_.data());
  if (file < 0) throw std::system_error(errno, std::generic_category(), "cannot write " + path_);
  const bool whole = ::write(file, text.data(), text.size()) == std::ssize(text);
  const int cause = errno;
  ::close(file);
  if (whole) return;
  ::unlink(path_.c_str());
  throw std::system_error(cause, std::generic_category(), "cannot write " + path_);
}

Kubeconfig::~Kubeconfig() {
  ::unlink(path_.c_str());
}

}  // namespace stalemate::program
