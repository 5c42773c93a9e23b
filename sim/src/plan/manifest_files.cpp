// Which files a path stands for.
#include "stalemate/sim/plan/manifest_files.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "plan/input_files.hpp"
#include "plan/manifest_documents.hpp"

namespace stalemate::sim {
namespace fs = std::filesystem;
namespace {

constexpr int deepest_kustomization = 32;

void measure(const Value& value, std::size_t& values, std::size_t& text) {
  ++values;
  if (value.type() == Value::Type::text) text += value.text().size();
  for (const Field& field : value.fields()) {
    text += field.key.size();
    measure(field.value, values, text);
  }
}

/// Adds every text in `value` as a path. Those that name no file do no harm.
void collect_paths(const Value& value, const fs::path& folder, std::set<fs::path>& paths) {
  for (const Field& field : value.fields()) collect_paths(field.value, folder, paths);
  if (value.type() != Value::Type::text) return;
  // A generator's file may be given as KEY=PATH.
  const std::string& text = value.text();
  std::error_code error;
  const fs::path path = fs::canonical(folder / text.substr(text.find('=') + 1), error);
  if (!error && fs::is_regular_file(path, error)) paths.insert(path);
}

/// Whether it is the first time. A pipe has no canonical path.
bool note_visit(const fs::path& path, std::set<fs::path>& seen) {
  std::error_code error;
  const fs::path canonical = fs::canonical(path, error);
  return error || seen.insert(canonical).second;
}

InputError no_manifests_at(const fs::path& path) {
  if (!fs::is_directory(path))
    return InputError("there is no manifest in it").in_file(path.string());
  const bool has_folders = std::ranges::any_of(
      fs::directory_iterator(path), [](const auto& entry) { return entry.is_directory(); });
  return InputError(fmt::format("no manifests (*.yaml, *.yml, *.json) in this folder{}",
                                has_folders ? "; a folder inside it is read only if you name it, "
                                              "or a kustomization.yaml lists it"
                                            : ""))
      .in_file(path.string());
}

}  // namespace

std::vector<Value> ManifestReader::read(const fs::path& path) try {
  if (!folder_)
    throw InputError("this scenario is in no folder, so it must hold its objects in place");
  if (path.empty()) throw InputError("the path of a manifest is empty");
  const fs::path whole = *folder_ / path;
  if (!fs::exists(whole)) throw missing_file(whole);
  Found found;
  read_path(whole, found, 0);
  if (found.objects.empty()) throw no_manifests_at(whole);
  return std::move(found.objects);
} catch (const fs::filesystem_error& error) {
  throw InputError(error.code().message()).in_file(error.path1().string());
}

std::vector<Value> ManifestReader::read_all(const std::vector<std::string>& paths) {
  std::vector<Value> objects;
  for (const std::string& path : paths) std::ranges::move(read(path), std::back_inserter(objects));
  order_for_creation(objects);
  return objects;
}

void ManifestReader::read_path(const fs::path& path, Found& found, int depth) {
  if (!note_visit(path, found.seen)) return;
  if (fs::is_directory(path)) {
    read_folder(path, found, depth);
  } else if (is_kustomization(path)) {
    read_kustomization(path, found, depth);
  } else {
    read_file(path, found, false);
  }
}

void ManifestReader::read_folder(const fs::path& folder, Found& found, int depth) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (is_kustomization(entry.path()) || has_document_extension(entry))
      files.push_back(entry.path());
  }
  std::ranges::sort(files);
  // First, since it says which of the others are only patches.
  for (const fs::path& file : files) {
    if (is_kustomization(file)) read_path(file, found, depth);
  }
  // As for kustomize, a folder that a kustomization lists is what its own kustomization says.
  if (depth > 0 && std::ranges::any_of(files, is_kustomization)) return;
  for (const fs::path& file : files) {
    if (note_visit(file, found.seen)) read_file(file, found, true);
  }
}

void ManifestReader::read_kustomization(const fs::path& file, Found& found, int depth) {
  const auto refuse = [&](const std::string& cause, const Value& at) {
    return InputError(cause, at.position()).in_file(file.string());
  };
  const std::vector<Value> documents = documents_in(file);
  if (documents.empty()) return;
  const Value& kustomization = documents.front();
  if (kustomization.type() != Value::Type::record)
    throw refuse("a kustomization is keys and values", kustomization);
  if (depth >= deepest_kustomization) {
    throw refuse(fmt::format("kustomizations are nested more than {} deep", deepest_kustomization),
                 kustomization);
  }

  constexpr auto harmless =
      std::to_array<std::string_view>({"apiVersion", "kind", "metadata", "configurations"});
  std::vector<std::string> unheeded;
  std::set<fs::path> other_inputs;
  for (const auto& [key, value, position] : kustomization.fields()) {
    if (key != "resources" && key != "bases") {
      if (value.given() && std::ranges::count(harmless, key) == 0) unheeded.push_back(key);
      collect_paths(value, file.parent_path(), other_inputs);
      continue;
    }
    if (value.given() && value.type() != Value::Type::list)
      throw refuse(fmt::format("'{}' takes a list of paths", key), value);
    for (const Field& item : value.fields()) {
      if (item.value.type() != Value::Type::text || item.value.text().empty())
        throw refuse(fmt::format("'{}' takes a list of paths", key), item.value);
      const fs::path resource = file.parent_path() / item.value.text();
      if (!fs::exists(resource)) {
        const bool is_remote = item.value.text().find("://") != std::string::npos ||
                               item.value.text().starts_with("github.com/");
        throw refuse(is_remote ? "this resource is remote, and nothing is downloaded"
                               : missing_file(resource).what(),
                     item.value);
      }
      read_path(resource, found, depth + 1);
    }
  }
  found.seen.merge(other_inputs);
  if (unheeded.empty()) return;
  notes_.push_back(fmt::format("{}: its resources are taken as they are, without its {}",
                               file.string(), fmt::join(unheeded, ", ")));
}

void ManifestReader::read_file(const fs::path& file, Found& found, bool may_be_other) {
  std::vector<Value> documents = documents_in(file);
  if (may_be_other && std::ranges::none_of(documents, resembles_manifest)) {
    if (!documents.empty())
      notes_.push_back(fmt::format("{}: passed over, since it is no manifest", file.string()));
    return;
  }
  const std::size_t earlier = found.objects.size();
  try {
    for (Value& document : documents) add_objects_of(std::move(document), found.objects);
  } catch (const InputError& error) {
    throw error.in_file(file.string());
  }
  for (std::size_t index = earlier; index < found.objects.size(); ++index)
    found.objects[index].set_file(file.string());
}

std::vector<Value> ManifestReader::documents_in(const fs::path& file) try {
  if (++files_ > most_files)
    throw InputError(fmt::format("with it, there are more than {} files of manifests", most_files));
  const std::string bytes = read_bounded(file, most_bytes - bytes_);
  const auto check_size = [this](std::size_t more) {
    if (more <= most_bytes - bytes_) return;
    throw InputError(fmt::format("with it, the manifests exceed {} MiB", most_bytes >> 20U));
  };
  check_size(bytes.size());
  std::vector<Value> documents = parse_documents(bytes);
  // Aliases may have made it longer.
  std::size_t text = 0;
  for (const Value& document : documents) measure(document, values_, text);
  check_size(text);
  bytes_ += std::max(bytes.size(), text);
  if (values_ > most_values)
    throw InputError(fmt::format("with it, the manifests have more than {} values", most_values));
  return documents;
} catch (const InputError& error) {
  throw error.in_file(file.string());
}

}  // namespace stalemate::sim
