#include "plan/input_files.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <vector>

#include <fmt/format.h>

namespace stalemate::sim {
namespace fs = std::filesystem;

bool has_document_extension(const fs::directory_entry& entry) {
  std::string extension = entry.path().extension().string();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  const bool hidden = entry.path().filename().string().starts_with('.');
  return !hidden && !entry.is_directory() &&
         (extension == ".yaml" || extension == ".yml" || extension == ".json");
}

InputError missing_file(const fs::path& path) {
  const std::string cause = fmt::format("{}: no such file or folder", path.string());
  std::error_code ignored;
  std::vector<std::string> neighbours;
  const fs::path folder = path.parent_path();
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
    if (entry.is_directory(ignored) || has_document_extension(entry)) {
      neighbours.push_back((folder / entry.path().filename()).string());
    }
  }
  if (neighbours.empty()) return InputError(cause);
  std::ranges::sort(neighbours);
  return InputError(
      fmt::format("{}; did you mean '{}'?", cause, nearest_name(path.string(), neighbours)));
}

bool is_kustomization(const fs::path& file) {
  const fs::path name = file.filename();
  return name == "kustomization.yaml" || name == "kustomization.yml" || name == "Kustomization";
}

std::string read_bounded(const fs::path& file, std::size_t most) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw InputError(fmt::format("cannot read it: {}", std::strerror(errno)));
  std::string text;
  for (std::array<char, 16'384> block; stream && text.size() <= most;) {
    stream.read(block.data(), block.size());
    text.append(block.data(), stream.gcount());
  }
  if (stream.bad()) throw InputError(fmt::format("cannot read it: {}", std::strerror(errno)));
  return text;
}

}  // namespace stalemate::sim
