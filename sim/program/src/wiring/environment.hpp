#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace stalemate::program {

/// Where a program's two APIs are.
struct ApiUrls {
  std::string kubernetes;
  std::string consul;
};

/// Our own environment, changed to lead clients to the APIs and nowhere else, and temporary files
/// to `folder`. It writes a file named `kubeconfig` there. Throws std::system_error.
std::vector<std::string> environment_for(const ApiUrls& urls, const std::filesystem::path& folder,
                                         const std::string& kubeconfig);

/// Puts the URLs in the place of `{kubernetes}` and `{consul}`.
std::string with_urls(std::string word, const ApiUrls& urls);

}  // namespace stalemate::program
