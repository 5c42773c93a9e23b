#include "disk.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <vector>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "stalemate/runtime/hash.hpp"

namespace stalemate::live {
namespace {

namespace fs = std::filesystem;

// A file is "stalemate-disk VERSION KEY_SIZE\n", the key and the bytes. The bytes run to its end,
// so they are edited in place.
constexpr std::string_view disk_mark = "stalemate-disk";
constexpr int disk_version = 1;

std::string header_of(std::string_view key) {
  return fmt::format("{} {} {}\n{}", disk_mark, disk_version, key.size(), key);
}

/// Each function throws std::system_error.
class OpenFile {
 public:
  OpenFile(fs::path path, int flags)
      : path_(std::move(path)), descriptor_(::open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
    check(descriptor_ >= 0);
  }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() { ::close(descriptor_); }

  void write(std::uint64_t offset, std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t written =
          ::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
      if (written < 0 && errno == EINTR) continue;
      check(written >= 0);
      bytes.remove_prefix(written);
      offset += written;
    }
  }
  void resize(std::uint64_t size) const {
    check(::ftruncate(descriptor_, static_cast<off_t>(size)) == 0);
  }
  void sync() const { check(::fsync(descriptor_) == 0); }

 private:
  void check(bool succeeded) const {
    if (!succeeded) throw std::system_error(errno, std::generic_category(), path_.string());
  }

  fs::path path_;
  int descriptor_;
};

void flush_to_device(const fs::path& path) {
  OpenFile(path, O_RDONLY).sync();
}

}  // namespace

Disk::Disk(fs::path folder) : folder_(std::move(folder)) {
  if (folder_.empty() || !fs::exists(folder_)) return;
  const std::vector<fs::path> files(fs::directory_iterator(folder_), {});
  for (const fs::path& file : files) {
    if (file.extension() == ".moving") finish_rename(file);
  }
  for (const auto& entry : fs::directory_iterator(folder_)) {
    if (entry.path().extension() == ".entry") load(entry.path());
  }
}

fs::path Disk::path_of(std::string_view key) const {
  return folder_ / fmt::format("{:016x}.entry", hash_text(key));
}

std::string Disk::load(const fs::path& file) {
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
  return rest.substr(0, key_size);
}

void Disk::store(const fs::path& file, std::string_view key, std::string_view bytes) const {
  fs::create_directories(folder_);
  const fs::path draft = folder_ / "draft";
  const OpenFile opened(draft, O_WRONLY | O_CREAT | O_TRUNC);
  opened.write(0, header_of(key).append(bytes));
  opened.sync();
  fs::rename(draft, file);
  flush_to_device(folder_);
}

void Disk::write(const std::string& key, const std::optional<std::string>& bytes) {
  if (in_doubt_) *this = Disk(folder_);
  if (bytes) {
    if (!folder_.empty()) store(path_of(key), key, *bytes);
    entries_[key] = *bytes;
    return;
  }
  const bool removed = !folder_.empty() && fs::remove(path_of(key));
  entries_.erase(key);
  if (removed) flush_to_device(folder_);
}

DiskEntries Disk::read(std::string_view key_prefix) const {
  const auto first = entries_.lower_bound(key_prefix);
  const auto is_beyond = [&](const auto& entry) { return !entry.first.starts_with(key_prefix); };
  return {first, std::find_if(first, entries_.end(), is_beyond)};
}

void Disk::edit(const FileRequest& request) {
  if (!entries_.contains(request.file)) write(request.file, "");
  std::string& content = entries_.at(request.file);
  if (!folder_.empty()) {
    const OpenFile opened(path_of(request.file), O_WRONLY);
    const std::size_t header = header_of(request.file).size();
    if (request.op == FileOp::append) {
      opened.write(header + content.size(), request.bytes);
    } else {
      opened.resize(header + request.size_after(content.size()));
      opened.write(header + request.offset, request.bytes);
    }
  }
  request.apply_to(content);
}

// An entry holds its key, so a rename is a copy. The copy is stored beside the old entry, and from
// then on the rename has happened: whoever finds the copy finishes the work.
void Disk::rename(const std::string& key, const std::string& new_key) {
  if (key == new_key) return;
  if (folder_.empty()) {
    entries_[new_key] = entries_.at(key);
  } else {
    const fs::path moving = path_of(key).replace_extension(".moving");
    store(moving, new_key, entries_.at(key));
    finish_rename(moving);
  }
  entries_.erase(key);
}

void Disk::finish_rename(const fs::path& moving) {
  const std::string new_key = load(moving);
  fs::remove(fs::path(moving).replace_extension(".entry"));
  flush_to_device(folder_);
  fs::rename(moving, path_of(new_key));
  flush_to_device(folder_);
}

Answer Disk::perform(const FileRequest& request) try {
  // After an error, only the folder knows how much was done.
  if (in_doubt_) *this = Disk(folder_);
  const auto found = entries_.find(request.file);
  const std::string* content = found != entries_.end() ? &found->second : nullptr;
  if (const Status possible = request.check(content); !possible) return possible.error();
  if (request.op == FileOp::read) return box(found->second);
  if (request.edits()) edit(request);
  if (request.op == FileOp::sync && !folder_.empty()) flush_to_device(path_of(request.file));
  if (request.op == FileOp::rename) rename(request.file, request.bytes);
  if (request.op == FileOp::remove) write(request.file, std::nullopt);
  return MessagePtr();
} catch (const std::runtime_error& failure) {
  in_doubt_ = true;
  return Error{Code::interrupted, failure.what()};
}

}  // namespace stalemate::live
