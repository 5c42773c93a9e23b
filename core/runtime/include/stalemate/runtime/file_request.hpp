#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "stalemate/runtime/message.hpp"
#include "stalemate/runtime/names.hpp"

namespace stalemate {

enum class FileOp : std::uint8_t { read, write, append, truncate, sync, rename, remove };

constexpr auto names_of(FileOp /*op*/) {
  return std::to_array<std::string_view>(
      {"read", "write", "append", "truncate", "sync", "rename", "remove"});
}

/// Both runtimes keep a whole file in memory, and refuse to make one that is larger than this.
inline constexpr std::uint64_t largest_file = std::uint64_t{1} << 30U;

/// One operation on a file, on its way from a Process to its runtime.
struct FileRequest {
  FileOp op = FileOp::read;
  std::string file;
  /// What to write or append. For a rename, the new name.
  std::string bytes;
  /// Where to write. For a truncation, the new size.
  std::uint64_t offset = 0;

  Subject subject() const { return {to_text(op), "File", {}, file, op != FileOp::read}; }

  /// Whether it changes the bytes of its file.
  bool edits() const {
    return op == FileOp::write || op == FileOp::append || op == FileOp::truncate;
  }
  /// The size that this edit gives to a file of `size` bytes. Anything above largest_file only says
  /// that it is too large.
  std::uint64_t size_after(std::uint64_t size) const;
  /// Makes this edit. A gap reads as zeros.
  void apply_to(std::string& content) const;
  /// Why no disk could do this to a file that has `content`, which is null if there is no file.
  Status check(const std::string* content) const;
};

}  // namespace stalemate
