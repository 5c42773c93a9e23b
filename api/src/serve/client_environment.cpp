#include "serve/client_environment.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <stdexcept>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <unistd.h>

namespace stalemate::api {
namespace {

/// Each of these would overrule what is set here, and could send a test to a real cluster.
bool leads_elsewhere(std::string_view name) {
  constexpr auto names = std::to_array<std::string_view>(
      {"KUBERNETES_SERVICE_HOST", "KUBERNETES_SERVICE_PORT", "KUBERNETES_MASTER",
       "HELM_KUBEAPISERVER", "HELM_KUBECONTEXT", "CONSUL_HTTP_SSL"});
  return std::ranges::count(names, name) > 0;
}

constexpr const char* kubeconfig_form = R"(apiVersion: v1
kind: Config
clusters: [{{name: stalemate, cluster: {{server: "{}"}}}}]
users: [{{name: stalemate, user: {{}}}}]
contexts: [{{name: stalemate, context: {{cluster: stalemate, user: stalemate}}}}]
current-context: stalemate
)";

}  // namespace

ClientEnvironment::ClientEnvironment(std::string kubernetes_url, std::string consul_url)
    : kubernetes_url_(std::move(kubernetes_url)), consul_url_(std::move(consul_url)) {
  namespace fs = std::filesystem;
  const auto failure = [] {
    return std::runtime_error(fmt::format(
        "cannot write a kubeconfig in the temporary folder (TMPDIR): {}", std::strerror(errno)));
  };
  std::error_code error;
  const fs::path parent = fs::temp_directory_path(error);
  if (error) throw failure();
  std::string folder = fs::absolute(parent) / "stalemate-serve-XXXXXX";
  if (::mkdtemp(folder.data()) == nullptr) throw failure();
  folder_ = folder;
  std::ofstream file(folder_ / "kubeconfig");
  file << fmt::format(kubeconfig_form, kubernetes_url_) << std::flush;
  // Helm warns of one that others may read.
  fs::permissions(folder_ / "kubeconfig", fs::perms::owner_read | fs::perms::owner_write, error);
  if (file) return;
  const int cause = errno;
  fs::remove_all(folder_, error);
  errno = cause;
  throw failure();
}

ClientEnvironment::~ClientEnvironment() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::vector<std::string> ClientEnvironment::variables() const {
  std::vector<std::string> all{"KUBECONFIG=" + (folder_ / "kubeconfig").string(),
                               "KUBECACHEDIR=" + (folder_ / "cache").string(),
                               "CONSUL_HTTP_ADDR=" + consul_url_, "USE_EXISTING_CLUSTER=true"};
  const auto own = static_cast<std::ptrdiff_t>(all.size());
  const auto name_of = [](std::string_view entry) { return entry.substr(0, entry.find('=')); };
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name = name_of(*entry);
    if (!leads_elsewhere(name) &&
        std::ranges::count(all.begin(), all.begin() + own, name, name_of) == 0)
      all.emplace_back(*entry);
  }
  return all;
}

std::vector<std::string> ClientEnvironment::with_urls(std::vector<std::string> command) const {
  for (std::string& word : command) {
    boost::replace_all(word, "{kubernetes}", kubernetes_url_);
    boost::replace_all(word, "{consul}", consul_url_);
  }
  return command;
}

}  // namespace stalemate::api
