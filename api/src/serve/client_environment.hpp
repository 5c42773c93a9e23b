#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace stalemate::api {

/// What leads a program to our two APIs, and away from any others. It keeps a temporary folder,
/// with a kubeconfig and kubectl's cache in it, for as long as it lives.
class ClientEnvironment {
 public:
  /// Throws std::runtime_error if it cannot write the folder.
  ClientEnvironment(std::string kubernetes_url, std::string consul_url);
  ClientEnvironment(const ClientEnvironment&) = delete;
  ClientEnvironment& operator=(const ClientEnvironment&) = delete;
  ~ClientEnvironment();

  /// This process's environment with the changes, each as NAME=VALUE.
  std::vector<std::string> variables() const;
  /// Replaces `{kubernetes}` and `{consul}` in each word.
  std::vector<std::string> with_urls(std::vector<std::string> command) const;

 private:
  std::string kubernetes_url_;
  std::string consul_url_;
  std::filesystem::path folder_;
};

}  // namespace stalemate::api
