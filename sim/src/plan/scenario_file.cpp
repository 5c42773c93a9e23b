#include "stalemate/sim/plan/scenario_file.hpp"

#include <algorithm>

#include "plan/input_files.hpp"
#include "plan/manifest_documents.hpp"
#include "plan/yaml.hpp"

namespace stalemate::sim {
namespace fs = std::filesystem;
namespace {

/// Scenarios keep their manifests beside them. A file that cannot be read may be either, so it
/// counts as a scenario, and its error is reported.
bool holds_manifests(const fs::path& file) try {
  if (is_kustomization(file) || file.filename() == "kustomizeconfig.yaml") return true;
  const std::string text = read_bounded(file, largest_scenario_file);
  if (text.starts_with("version:")) return false;
  const std::vector<Value> documents = parse_documents(text);
  return !documents.empty() && !documents.front()["steps"].given() &&
         resembles_manifest(documents.front());
} catch (const InputError&) {
  return false;
}

}  // namespace

Scenario read_scenario(const fs::path& file, const WorldType& world) {
  try {
    std::error_code ignored;
    if (fs::is_directory(file, ignored)) throw InputError("this is a folder, not a scenario file");
    Scenario scenario =
        parse_scenario(read_bounded(file, largest_scenario_file), world, file.parent_path());
    if (scenario.name.empty()) scenario.name = file.stem().string();
    return scenario;
  } catch (const InputError& error) {
    throw error.in_file(file.string());
  }
}

std::vector<fs::path> find_scenario_files(const fs::path& path) try {
  if (!fs::exists(path)) throw missing_file(path);
  if (!fs::is_directory(path)) return {path};
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(path)) {
    if (has_document_extension(entry) && !holds_manifests(entry.path()))
      files.push_back(entry.path());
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
