#include "wiring/environment.hpp"

#include <cstring>
#include <fstream>
#include <map>

#include <fmt/format.h>

#include "system/descriptor.hpp"

namespace stalemate::program {
namespace {

void write_kubeconfig(const std::filesystem::path& file, const std::string& url) {
  std::ofstream text(file);
  text << fmt::format(R"(apiVersion: v1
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
  checked(text.flush() ? 0 : -1, "cannot write " + file.string());
}

}  // namespace

std::vector<std::string> environment_for(const ApiUrls& urls, const std::filesystem::path& folder,
                                         const std::string& kubeconfig) {
  write_kubeconfig(folder / kubeconfig, urls.kubernetes);
  // Python would hold its output back, and its first run would differ by writing its caches.
  std::map<std::string, std::string> variables{{"PYTHONUNBUFFERED", "1"},
                                               {"PYTHONDONTWRITEBYTECODE", "1"}};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const char* const equals = std::strchr(*entry, '=');
    if (equals != nullptr) variables[std::string(*entry, equals - *entry)] = equals + 1;
  }
  // Inside a pod, the first two would lead a client to the real cluster. The others are a shell's,
  // and differ between two starts of one command.
  for (const char* name :
       {"KUBERNETES_SERVICE_HOST", "KUBERNETES_SERVICE_PORT", "_", "OLDPWD", "SHLVL"}) {
    variables.erase(name);
  }
  for (const char* name : {"no_proxy", "NO_PROXY"}) {
    variables[name] += variables[name].empty() ? "127.0.0.1,localhost" : ",127.0.0.1,localhost";
  }
  variables["KUBECONFIG"] = folder / kubeconfig;
  variables["KUBECACHEDIR"] = folder / "kube-cache";
  variables["CONSUL_HTTP_ADDR"] = urls.consul;
  variables["TMPDIR"] = folder;

  std::vector<std::string> entries;
  for (const auto& [name, value] : variables) entries.push_back(name + "=" + value);
  return entries;
}

std::string with_urls(std::string word, const ApiUrls& urls) {
  for (const auto& [mark, url] :
       {std::pair<std::string_view, std::string_view>{"{kubernetes}", urls.kubernetes},
        {"{consul}", urls.consul}}) {
    for (std::size_t at = 0; (at = word.find(mark, at)) != std::string::npos; at += url.size()) {
      word.replace(at, mark.size(), url);
    }
  }
  return word;
}

}  // namespace stalemate::program
