#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "stalemate/runtime/file_request.hpp"
#include "stalemate/sim/kernel/host.hpp"

namespace stalemate::sim {

/// How stored bytes can go bad. disk.hpp has the fault model.
enum class Damage : std::uint8_t { bit, zeros, tail };

constexpr auto names_of(Damage /*damage*/) {
  return std::to_array<std::string_view>({"bit", "zeros", "tail"});
}

/// One file of a simulated disk: what a read sees, what the device holds, and the edits between.
class DiskFile {
 public:
  /// An empty one, which the device does not know of yet.
  DiskFile() : durable_(""), is_new_(true) {}
  /// One that the device holds whole.
  explicit DiskFile(std::string bytes) : bytes_(std::move(bytes)) {}

  const std::string& bytes() const { return bytes_; }
  /// Whether a loss of power could change what a read sees.
  bool is_dirty() const {
    return is_new_ || (durable_ && *durable_ != bytes_) || !unsynced_.empty();
  }

  void edit(FileRequest request);
  void sync();
  /// The device knows of the file from now on, whatever it holds of its bytes.
  void keep_name() { is_new_ = false; }
  /// Reads go on seeing the unsynced edits, but no sync will ever write them.
  void forget_unsynced() { unsynced_.clear(); }
  /// `draw` decides the details. Returns false if the file is gone.
  bool lose_power(Unsynced fate, std::uint64_t draw);

  /// An empty file has nothing to damage, and no file is damaged twice.
  bool can_be_damaged() const { return !damaged_ && !bytes_.empty(); }
  /// Says what has befallen the file, such as "is cut off at byte 7".
  std::string damage(Damage kind, std::uint64_t draw);

 private:
  std::string bytes_;
  /// Nothing until the first edit, since it is the same as `bytes_`.
  std::optional<std::string> durable_;
  /// Writes and truncations. An append has become a write at its offset.
  std::vector<FileRequest> unsynced_;
  bool is_new_ = false;
  bool damaged_ = false;
};

}  // namespace stalemate::sim
