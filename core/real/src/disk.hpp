#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "stalemate/runtime/file_request.hpp"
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
  /// Whatever the system refuses is `interrupted`, since even a full device takes part of a write.
  Answer perform(const FileRequest& request);

 private:
  std::filesystem::path path_of(std::string_view key) const;
  /// Returns the key.
  std::string load(const std::filesystem::path& file);
  void store(const std::filesystem::path& file, std::string_view key, std::string_view bytes) const;
  void edit(const FileRequest& request);
  void rename(const std::string& key, const std::string& new_key);
  void finish_rename(const std::filesystem::path& moving);

  std::filesystem::path folder_;
  std::map<std::string, std::string, std::less<>> entries_;
  bool in_doubt_ = false;
};

}  // namespace stalemate::live
