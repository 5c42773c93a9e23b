#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "stalemate/runtime/time.hpp"

namespace stalemate::fuzz {

/// Makes the folders above `file`, and puts it in place by a rename, so that a reader, a kill, a
/// full disk or a power cut leaves the old text or the new and never a part. It replaces whatever
/// is there, so a path that a user gave goes through Outputs. Throws std::system_error.
void write_file(const std::filesystem::path& file, std::string_view text);

/// Throws InputError, naming the file.
std::string read_file(const std::filesystem::path& file);

/// Whether it is what a killed write_file has left.
bool is_draft(const std::filesystem::path& file);

/// `file`, with a number after its stem if something other than `text` is there already.
std::filesystem::path unused_name(const std::filesystem::path& file, std::string_view text);

/// Keeps other commands out of a folder. The system lets go of it however the program ends.
class FolderLock {
 public:
  /// Throws InputError if another command still has it after `wait`.
  FolderLock(const std::filesystem::path& folder, Duration wait);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_;
};

}  // namespace stalemate::fuzz
