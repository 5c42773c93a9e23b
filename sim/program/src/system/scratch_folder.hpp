#pragma once

#include <filesystem>

#include "system/descriptor.hpp"

namespace stalemate::program {

/// A new, private folder inside another. It goes, with all that is in it, when this is destroyed.
/// The length of its name is always the same, since that could change what a program does.
class ScratchFolder {
 public:
  /// Throws std::system_error.
  explicit ScratchFolder(const std::filesystem::path& parent);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// A scratch folder in the system's temporary folder, which goes even if this process is killed.
class ScratchRoot {
 public:
  ScratchRoot();

  const std::filesystem::path& path() const { return folder_.path(); }

 private:
  /// A process of its own removes the folder once every copy of this is closed.
  Descriptor lifeline_;
  ScratchFolder folder_;
};

}  // namespace stalemate::program
