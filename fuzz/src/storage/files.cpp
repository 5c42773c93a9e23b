#include "stalemate/fuzz/files.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <random>
#include <sstream>
#include <system_error>
#include <thread>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include "stalemate/sim/plan/input_error.hpp"

namespace stalemate::fuzz {
namespace fs = std::filesystem;
namespace {

/// Hidden, so that nothing takes a draft left by a kill for a scenario.
constexpr std::string_view draft_prefix = ".draft-";

[[noreturn]] void throw_errno() {
  throw std::system_error(errno, std::generic_category());
}

int open_folder(const fs::path& folder) {
  return ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

void write_in_place(const fs::path& file, const char* mode, std::string_view text, bool durable) {
  std::FILE* stream = std::fopen(file.c_str(), mode);
  if (stream == nullptr) throw_errno();
  const bool written = std::fwrite(text.data(), 1, text.size(), stream) == text.size() &&
                       std::fflush(stream) == 0 && (!durable || ::fsync(::fileno(stream)) == 0);
  const int error = errno;
  if (std::fclose(stream) != 0) throw_errno();
  if (!written) throw std::system_error(error, std::generic_category());
}

/// A new name survives a power cut only once its folder has been synced.
void sync_folder(const fs::path& folder) {
  const int descriptor = open_folder(folder);
  if (descriptor < 0) return;  // We may be allowed to write there, and not to read.
  const int error = ::fsync(descriptor) == 0 ? 0 : errno;
  ::close(descriptor);
  // EINVAL comes from a file system that has no such operation.
  if (error != 0 && error != EINVAL) throw std::system_error(error, std::generic_category());
}

void make_synced_folder(const fs::path& folder) {
  if (fs::is_directory(folder)) return;
  make_synced_folder(folder.parent_path());
  fs::create_directory(folder);
  sync_folder(folder.parent_path());
}

void write_by_rename(const fs::path& file, std::string_view text) {
  const fs::path folder = file.parent_path();
  make_synced_folder(folder);
  const fs::path draft = folder / fmt::format("{}{:08x}", draft_prefix, std::random_device()());
  try {
    write_in_place(draft, "wbx", text, true);
    fs::rename(draft, file);
  } catch (const std::system_error&) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw;
  }
  sync_folder(folder);
}

}  // namespace

void write_file(const fs::path& file, std::string_view text) try {
  std::error_code ignored;
  // A rename would replace a pipe, a device or the file behind /dev/stdout, and not write to it.
  const bool is_stream = fs::is_other(file, ignored) ||
                         fs::equivalent(file, "/dev/stdout", ignored) ||
                         (fs::is_symlink(file, ignored) && !fs::exists(file, ignored));
  if (is_stream) return write_in_place(file, "ab", text, false);
  write_by_rename(fs::weakly_canonical(fs::absolute(file)), text);
} catch (const std::system_error& error) {
  throw std::system_error(error.code(), "cannot write " + file.string());
}

std::string read_file(const fs::path& file) {
  std::error_code ignored;
  std::ifstream stream(file, std::ios::binary);
  if (!stream || fs::is_directory(file, ignored)) {
    const std::string cause = stream ? "it is a folder" : std::strerror(errno);
    throw sim::InputError("cannot read it: " + cause).in_file(file.string());
  }
  std::ostringstream text;
  text << stream.rdbuf();
  return std::move(text).str();
}

bool is_draft(const fs::path& file) {
  return file.filename().string().starts_with(draft_prefix);
}

fs::path unused_name(const fs::path& file, std::string_view text) {
  std::error_code ignored;
  fs::path name = file;
  for (int copy = 2; fs::exists(fs::symlink_status(name, ignored)); ++copy) {
    if (fs::is_regular_file(name, ignored) && read_file(name) == text) break;
    name.replace_filename(
        fmt::format("{}-{}{}", file.stem().string(), copy, file.extension().string()));
  }
  return name;
}

FolderLock::FolderLock(const fs::path& folder, Duration wait) : descriptor_(open_folder(folder)) {
  constexpr Duration pause = 10ms;
  // A file system that has no locks is no reason to refuse.
  for (; ::flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; wait -= pause) {
    if (wait <= 0s) {
      ::close(descriptor_);
      throw sim::InputError("another campaign is running in this folder, or another command")
          .in_file(folder.string());
    }
    std::this_thread::sleep_for(pause);
  }
}

FolderLock::~FolderLock() {
  ::close(descriptor_);
}

}  // namespace stalemate::fuzz
