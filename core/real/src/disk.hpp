#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "stalemate/runtime/ports.hpp"

namespace stalemate::live {

/// One process's disk: a file for each key, named by its hash, or only memory.
class Disk {
 public:
  /// Reads what the folder holds; it may be empty, for none. Throws std::runtime_error.
  explicit Disk(std::filesystem::path folder);

  /// Durable once it returns. No bytes means erase. Throws std::system_error.
  void write(const std::string& key, const std::optional<std::string>& bytes);
  DiskEntries read(std::string_view key_prefix) const;

 private:
  void load(const std::filesystem::path& file);

  std::filesystem::path folder_;
  std::map<std::string, std::string, std::less<>> entries_;
};

}  // namespace stalemate::live
