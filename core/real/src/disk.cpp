#include "disk.hpp"

#include <algorithm>
#include <fstream>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "stalemate/runtime/hash.hpp"

namespace stalemate::live {
namespace {

namespace fs = std::filesystem;

// A file is "stalemate-disk VERSION KEY_SIZE\n", the key and the bytes.
constexpr std::string_view disk_mark = "stalemate-disk";
constexpr int disk_version = 1;

void flush_to_device(const fs::path& path) {
  const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int cause = file >= 0 && ::fsync(file) == 0 ? 0 : errno;
  if (file >= 0) ::close(file);
  if (cause != 0) throw std::system_error(cause, std::generic_category(), path.string());
}

}  // namespace

Disk::Disk(fs::path folder) : folder_(std::move(folder)) {
  if (folder_.empty() || !fs::exists(folder_)) return;
  for (const auto& entry : fs::directory_iterator(folder_)) {
    if (entry.path().extension() == ".entry") load(entry.path());
  }
}

void Disk::load(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string mark;
  int version = 0;
  std::size_t key_size = 0;
  (stream >> mark >> version >> key_size).ignore();
  const std::string rest(std::istreambuf_iterator<char>(stream), {});
  if (!stream || mark != disk_mark || version != disk_version || key_size > rest.size()) {
    throw std::runtime_error(fmt::format("{}: it is damaged, or not a disk entry of version {}",
                                         file.string(), disk_version));
  }
  entries_[rest.substr(0, key_size)] = rest.substr(key_size);
}

void Disk::write(const std::string& key, const std::optional<std::string>& bytes) {
  if (!folder_.empty()) {
    fs::create_directories(folder_);
    const fs::path file = folder_ / fmt::format("{:016x}.entry", hash_text(key));
    if (bytes) {
      const fs::path draft = folder_ / "draft";
      std::ofstream stream(draft, std::ios::binary);
      stream << disk_mark << ' ' << disk_version << ' ' << key.size() << '\n' << key << *bytes;
      if (!stream.flush()) throw std::system_error(errno, std::generic_category(), draft.string());
      flush_to_device(draft);
      fs::rename(draft, file);
    } else {
      fs::remove(file);
    }
    flush_to_device(folder_);
  }
  if (bytes) {
    entries_[key] = *bytes;
  } else {
    entries_.erase(key);
  }
}

DiskEntries Disk::read(std::string_view key_prefix) const {
  const auto first = entries_.lower_bound(key_prefix);
  const auto is_beyond = [&](const auto& entry) { return !entry.first.starts_with(key_prefix); };
  return {first, std::find_if(first, entries_.end(), is_beyond)};
}

}  // namespace stalemate::live
