#include "stalemate/sim/kernel/disk_file.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "stalemate/runtime/hash.hpp"

namespace stalemate::sim {
namespace {

/// Only the start of a write reaches the device. The file may have its new size all the same.
void apply_torn(FileRequest edit, std::string& content, std::uint64_t draw) {
  if (edit.bytes.empty()) return;
  if (mix(draw, "size") % 2 == 0) content.resize(edit.size_after(content.size()));
  edit.bytes.resize(draw % edit.bytes.size());
  edit.apply_to(content);
}

}  // namespace

void DiskFile::edit(FileRequest request) {
  if (!durable_) durable_ = bytes_;
  if (request.op == FileOp::append) {
    request.op = FileOp::write;
    request.offset = bytes_.size();
  }
  request.apply_to(bytes_);
  unsynced_.push_back(std::move(request));
}

void DiskFile::sync() {
  if (durable_) {
    for (const FileRequest& edit : unsynced_) edit.apply_to(*durable_);
  }
  unsynced_.clear();
  is_new_ = false;
}

bool DiskFile::lose_power(Unsynced fate, std::uint64_t draw) {
  if (fate == Unsynced::cached || !durable_) return true;
  if (fate == Unsynced::lost && is_new_) return false;
  const std::size_t torn = unsynced_.empty() ? 0 : draw % unsynced_.size();
  for (std::size_t index = 0; index < unsynced_.size(); ++index) {
    const std::uint64_t own = mix(draw, index);
    Unsynced share = fate;
    if (fate == Unsynced::torn && index != torn) {
      share = index < torn ? Unsynced::kept : Unsynced::lost;
    } else if (fate == Unsynced::scrambled) {
      share = std::array{Unsynced::lost, Unsynced::torn, Unsynced::kept}.at(mix(own, "fate") % 3);
    }
    if (share == Unsynced::kept) unsynced_[index].apply_to(*durable_);
    if (share == Unsynced::torn) apply_torn(unsynced_[index], *durable_, own);
  }
  bytes_ = std::move(*durable_);
  durable_.reset();
  unsynced_.clear();
  is_new_ = false;
  return true;
}

std::string DiskFile::damage(Damage kind, std::uint64_t draw) {
  constexpr std::size_t sector = 512;
  damaged_ = true;
  const std::size_t start = draw % bytes_.size();
  const std::size_t length = 1 + mix(draw, "length") % std::min(sector, bytes_.size() - start);
  const auto spoil = [&](std::string& content) {
    if (start >= content.size()) return;
    if (kind == Damage::bit) {
      content[start] = static_cast<char>(content[start] ^ (1U << mix(draw, "bit") % 8));
    } else if (kind == Damage::zeros) {
      std::fill_n(&content[start], std::min(length, content.size() - start), '\0');
    } else {
      content.resize(start);
    }
  };
  spoil(bytes_);
  if (durable_) spoil(*durable_);
  if (kind == Damage::bit) return fmt::format("has a bit of byte {} flipped", start);
  if (kind == Damage::zeros) return fmt::format("has {} bytes zeroed from byte {}", length, start);
  return fmt::format("is cut off at byte {}", start);
}

}  // namespace stalemate::sim
