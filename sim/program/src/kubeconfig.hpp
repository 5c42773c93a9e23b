#pragma once

#include <string>

namespace stalemate::program {

/// A temporary file that points Kubernetes clients at one server, with no credentials.
class Kubeconfig {
 public:
  /// Throws std::system_error.
  explicit Kubeconfig(const std::string& url);
  Kubeconfig(const Kubeconfig&) = delete;
  Kubeconfig& operator=(const Kubeconfig&) = delete;
  ~Kubeconfig();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace stalemate::program
