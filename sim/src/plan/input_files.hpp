// What the readers of scenarios and of manifests share.
#pragma once

#include <filesystem>
#include <string>

#include "stalemate/sim/plan/input_error.hpp"

namespace stalemate::sim {

/// Whether it is a file that is not hidden, and is called *.yaml, *.yml or *.json.
bool has_document_extension(const std::filesystem::directory_entry& entry);
bool is_kustomization(const std::filesystem::path& file);

/// It suggests the nearest name in the same folder.
InputError missing_file(const std::filesystem::path& path);

/// The file may be a pipe or a device with no end, so this stops soon after `most` bytes. Throws
/// InputError, which names no file.
std::string read_bounded(const std::filesystem::path& file, std::size_t most);

}  // namespace stalemate::sim
