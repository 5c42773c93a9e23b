#include "inputs.hpp"

#include <algorithm>
#include <cstring>
#include <ctime>

#include <fmt/chrono.h>
#include <unistd.h>

#include "stalemate/sim/plan/scenario_file.hpp"

namespace stalemate::cli {
namespace fs = std::filesystem;
namespace {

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

void check_defects(const sim::WorldType& world, const std::vector<std::string>& defects) {
  const std::vector<std::string> known = sim::names_in(world.defects);
  for (const std::string& defect : defects) {
    if (std::ranges::count(known, defect) == 0) {
      throw sim::unknown_name("defect", defect, known).in_file("--defect");
    }
  }
}

sim::Scenario read_one_scenario(const fs::path& file, const sim::WorldType& world) {
  // For a missing file, this throws an error with the nearest name.
  std::error_code ignored;
  if (!fs::is_directory(file, ignored)) sim::find_scenario_files(file);
  return sim::read_scenario(file, world);
}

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

void check_empty(const fs::path& folder) {
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.path().filename().string().starts_with(".draft-")) continue;
    throw sim::InputError("this folder is not empty; name a new one, or remove it")
        .in_file(folder.string());
  }
}

fs::path make_folder(const fs::path& given) try {
  if (given.empty()) return make_dated_folder();
  fs::create_directories(given);
  check_writable(given / "summary.json");
  return given;
} catch (const fs::filesystem_error& error) {
  throw sim::InputError("cannot make this folder: " + error.code().message())
      .in_file(error.path1().string());
}

}  // namespace stalemate::cli
