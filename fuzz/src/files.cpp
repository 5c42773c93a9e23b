#include "stalemate/fuzz/files.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <system_error>

#include <fmt/core.h>
#include <unistd.h>

#include "stalemate/sim/plan/input_error.hpp"

namespace stalemate::fuzz {
namespace fs = std::filesystem;
namespace {

std::error_code write_in_place(const fs::path& file, std::string_view text, bool durable) {
  std::FILE* stream = std::fopen(file.c_str(), "wb");
  if (stream == nullptr) return {errno, std::generic_category()};
  const bool written = std::fwrite(text.data(), 1, text.size(), stream) == text.size() &&
                       std::fflush(stream) == 0 && (!durable || ::fsync(::fileno(stream)) == 0);
  std::error_code error(written ? 0 : errno, std::generic_category());
  if (std::fclose(stream) != 0 && !error) error.assign(errno, std::generic_category());
  return error;
}

std::error_code write_by_rename(const fs::path& file, std::string_view text) {
  std::error_code error;
  if (file.has_parent_path()) fs::create_directories(file.parent_path(), error);
  if (error) return error;
  // Hidden, so that nothing takes a draft left by a kill for a scenario.
  const fs::path draft = file.parent_path() / fmt::format(".draft-{}", ::getpid());
  error = write_in_place(draft, text, true);
  if (!error) fs::rename(draft, file, error);
  std::error_code ignored;
  if (error) fs::remove(draft, ignored);
  return error;
}

}  // namespace

void write_file(const fs::path& file, std::string_view text) {
  std::error_code error;
  // A rename would replace a pipe or a device, such as /dev/stdout, and not write to it.
  const bool special = fs::is_other(file, error) || fs::is_symlink(file, error);
  error = special ? write_in_place(file, text, false) : write_by_rename(file, text);
  if (error) throw std::system_error(error, "cannot write " + file.string());
}

std::string read_file(const fs::path& file) {
  std::error_code ignored;
  std::ifstream stream(file, std::ios::binary);
  if (!stream || fs::is_directory(file, ignored)) {
    const std::string cause = stream ? "it is a folder" : std::strerror(errno);
    throw sim::InputError("cannot read it: " + cause).in_file(file.string());
  }
  return {std::istreambuf_iterator<char>(stream), {}};
}

}  // namespace stalemate::fuzz
