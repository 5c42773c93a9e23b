#include "stalemate/fuzz/storage/outputs.hpp"

#include <cstring>
#include <ctime>

#include <fmt/chrono.h>
#include <unistd.h>

#include "stalemate/sim/plan/input_error.hpp"

namespace stalemate::fuzz {
namespace fs = std::filesystem;
namespace {

/// Anything larger is not read to see whether it is ours.
constexpr std::uintmax_t largest_output = std::uintmax_t{1} << 30U;

void check_writable(const fs::path& file) {
  const auto refusal = [&](const std::string& cause) {
    return sim::InputError("cannot write it: " + cause).in_file(file.string());
  };
  std::error_code error;
  if (fs::is_directory(file, error)) throw refusal("it is a folder");
  const fs::path folder = file.has_parent_path() ? file.parent_path() : ".";
  fs::create_directories(folder, error);
  if (error) throw refusal(error.message());
  if (::access((fs::exists(file, error) ? file : folder).c_str(), W_OK) != 0) {
    throw refusal(std::strerror(errno));
  }
}

fs::path make_dated_folder() {
  const fs::path parent = "stalemate-out";
  fs::create_directories(parent);
  const std::string stem = fmt::format("{:%Y-%m-%d-%H%M%S}", fmt::gmtime(std::time(nullptr)));
  fs::path folder = parent / stem;
  for (int copy = 2; !fs::create_directory(folder); ++copy) {
    folder = parent / fmt::format("{}-{}", stem, copy);
  }
  return folder;
}

}  // namespace

void Outputs::refuse_if_input(const fs::path& file) const {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return;
  for (const fs::path& input : inputs_) {
    if (!fs::equivalent(file, input, ignored)) continue;
    throw sim::InputError(
        fmt::format("the output would replace or remove the input {}; name another output",
                    input.string()))
        .in_file(file.string());
  }
}

void Outputs::claim_for_update(const fs::path& file) const {
  refuse_if_input(file);
  check_writable(file);
}

void Outputs::claim(const fs::path& file, const OutputSort& sort) const {
  claim_for_update(file);
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored) || fs::file_size(file) == 0) return;
  if (fs::file_size(file) <= largest_output && sort.recognises(read_file(file))) return;
  throw sim::InputError(
      fmt::format("it exists, and is not {}; name another file, or remove it", sort.description))
      .in_file(file.string());
}

void Outputs::write(const fs::path& file, const OutputSort& sort, std::string_view text) const {
  // Something may have come there since the claim. What standard output has got is our own.
  std::error_code ignored;
  if (!fs::equivalent(file, "/dev/stdout", ignored)) claim(file, sort);
  write_file(file, text);
}

fs::path make_output_folder(const fs::path& given) try {
  if (given.empty()) return make_dated_folder();
  fs::create_directories(given);
  if (::access(given.c_str(), W_OK) != 0) {
    throw sim::InputError(fmt::format("cannot write there: {}", std::strerror(errno)))
        .in_file(given.string());
  }
  return given;
} catch (const fs::filesystem_error& error) {
  throw sim::InputError("cannot make this folder: " + error.code().message())
      .in_file(error.path1().string());
}

}  // namespace stalemate::fuzz
