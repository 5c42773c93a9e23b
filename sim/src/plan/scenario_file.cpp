#include "stalemate/sim/plan/scenario_file.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include <fmt/core.h>

#include "plan/yaml.hpp"

namespace stalemate::sim {
namespace fs = std::filesystem;
namespace {

bool looks_like_scenario(const fs::directory_entry& entry) {
  std::string extension = entry.path().extension().string();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  const bool hidden = entry.path().filename().string().starts_with('.');
  return !hidden && !entry.is_directory() &&
         (extension == ".yaml" || extension == ".yml" || extension == ".json");
}

InputError missing(const fs::path& path) {
  const std::string cause = fmt::format("{}: no such file or folder", path.string());
  std::error_code ignored;
  std::vector<std::string> neighbours;
  const fs::path folder = path.parent_path();
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
    if (entry.is_directory(ignored) || looks_like_scenario(entry)) {
      neighbours.push_back((folder / entry.path().filename()).string());
    }
  }
  if (neighbours.empty()) return InputError(cause);
  std::ranges::sort(neighbours);
  return InputError(
      fmt::format("{}; did you mean '{}'?", cause, nearest_name(path.string(), neighbours)));
}

}  // namespace

Scenario read_scenario(const fs::path& file, const WorldType& world) {
  try {
    std::error_code ignored;
    if (fs::is_directory(file, ignored)) throw InputError("this is a folder, not a scenario file");
    std::ifstream stream(file, std::ios::binary);
    if (!stream) throw InputError(fmt::format("cannot read it: {}", std::strerror(errno)));
    // It may be a pipe or a device with no end, so this reads no more than is needed to refuse it.
    std::string text;
    for (std::array<char, 16'384> block; stream && text.size() <= largest_scenario_file;) {
      stream.read(block.data(), block.size());
      text.append(block.data(), stream.gcount());
    }
    if (stream.bad()) throw InputError(fmt::format("cannot read it: {}", std::strerror(errno)));
    Scenario scenario = parse_scenario(text, world);
    if (scenario.name.empty()) scenario.name = file.stem().string();
    return scenario;
  } catch (const InputError& error) {
    throw error.in_file(file.string());
  }
}

std::vector<fs::path> find_scenario_files(const fs::path& path) try {
  if (!fs::exists(path)) throw missing(path);
  if (!fs::is_directory(path)) return {path};
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(path)) {
    if (looks_like_scenario(entry)) files.push_back(entry.path());
  }
  if (files.empty()) {
    throw InputError("no scenarios (*.yaml, *.yml, *.json) in this folder").in_file(path.string());
  }
  std::ranges::sort(files);
  return files;
} catch (const fs::filesystem_error& error) {
  throw InputError(error.code().message()).in_file(path.string());
}

}  // namespace stalemate::sim
