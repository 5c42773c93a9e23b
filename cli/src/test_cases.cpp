#include "stalemate/cli/test_cases.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <set>
#include <sstream>
#include <system_error>

#include <fmt/format.h>

#include "stalemate/cli/command_line.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"

namespace stalemate::cli {
namespace {

bool has_flag(const std::vector<std::string>& words, const std::string& flag) {
  return std::ranges::any_of(
      words, [&](const std::string& word) { return word == flag || word.starts_with(flag + "="); });
}

std::string unused_test_name(std::string text, std::set<std::string>& taken) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return c > 127 || std::isalnum(c) == 0; }, '_');
  std::string name = text;
  for (int copy = 2; !taken.insert(name).second; ++copy) name = fmt::format("{}_{}", text, copy);
  return name;
}

std::string make_temporary_folder() {
  std::string name = std::filesystem::temp_directory_path() / "stalemate-campaign-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), name);
  return name;
}

}  // namespace

std::vector<TestCase> scenario_cases(std::vector<std::string> folder_and_flags) {
  const std::filesystem::path folder = folder_and_flags.at(0);
  std::vector<std::string> words = std::move(folder_and_flags);
  words.insert(words.begin(), "run");
  std::vector<TestCase> cases;
  std::set<std::string> taken;
  try {
    for (const std::filesystem::path& file : sim::find_scenario_files(folder)) {
      auto path = file == folder ? file.filename() : file.lexically_relative(folder);
      words[1] = file;
      cases.push_back({unused_test_name(path.replace_extension(), taken), words});
    }
  } catch (const sim::InputError&) {
    // This runs before main(). The command will meet the same error, inside a test.
    return {{"HasScenarios", words}};
  }
  return cases;
}

TestCase campaign_case(std::string name, std::uint64_t runs, std::vector<std::string> flags) {
  if (!has_flag(flags, "--seed")) flags.insert(flags.end(), {"--seed", "1"});
  flags.insert(flags.begin(), {"fuzz", "--runs", std::to_string(runs)});
  return {std::move(name), std::move(flags)};
}

std::optional<std::string> run_test_case(const sim::WorldType& world, const TestCase& test) {
  // A test program cannot know what the world's own command is called.
  std::vector<std::string> words{"COMMAND"};
  words.insert(words.end(), test.arguments.begin(), test.arguments.end());
  std::string scratch;
  if (words.at(1) == "fuzz" && !has_flag(words, "--out")) {
    scratch = make_temporary_folder();
    words.insert(words.end(), {"--out", scratch});
  }
  std::ostringstream output;
  if (run_command_line(world, words, output, output) != 0) return output.str();
  if (!scratch.empty()) std::filesystem::remove_all(scratch);
  return std::nullopt;
}

}  // namespace stalemate::cli
