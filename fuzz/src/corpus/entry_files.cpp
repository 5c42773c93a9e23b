#include "corpus/entry_files.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "stalemate/fuzz/corpus.hpp"
#include "stalemate/fuzz/files.hpp"
#include "stalemate/fuzz/generate.hpp"
#include "stalemate/runtime/hash.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"

namespace stalemate::fuzz {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t libfuzzer_hash_length = 40;

bool has_libfuzzer_name(const fs::path& file) {
  const std::string name = file.filename();
  return name.size() == libfuzzer_hash_length &&
         name.find_first_not_of("0123456789abcdef") == std::string::npos;
}

std::string entry_name(const sim::Plan& plan) {
  return fmt::format("{:016x}.yaml", hash_text(sim::print_scenario({.plan = plan})));
}

bool is_entry(const fs::directory_entry& entry) {
  const fs::path extension = entry.path().extension();
  return entry.is_regular_file() && !entry.path().filename().string().starts_with('.') &&
         (extension == ".yaml" || extension == ".yml" || extension == ".json" ||
          has_libfuzzer_name(entry.path()));
}

}  // namespace

bool is_generated(const fs::path& file, const sim::Plan& plan) {
  return has_libfuzzer_name(file) || file.filename() == entry_name(plan);
}

fs::path write_entry(const fs::path& folder, const sim::Plan& plan, std::string about) {
  fs::path file = folder / entry_name(plan);
  if (!fs::exists(file)) {
    write_file(file, sim::print_scenario({.about = std::move(about), .plan = plan}));
  }
  return file;
}

void add_to_corpus(const fs::path& folder, const std::vector<sim::Plan>& plans) {
  for (const sim::Plan& plan : plans) write_entry(folder, plan);
}

std::vector<CorpusEntry> read_corpus(const sim::WorldType& world, const fs::path& folder,
                                     const Warn& warn) {
  std::vector<fs::path> files;
  try {
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
      if (is_entry(entry)) files.push_back(entry.path());
    }
  } catch (const fs::filesystem_error& error) {
    throw sim::InputError("cannot read this corpus: " + error.code().message())
        .in_file(folder.string());
  }
  std::ranges::sort(files);

  std::vector<CorpusEntry> entries;
  for (const fs::path& file : files) {
    try {
      entries.push_back({file, without_expectations(sim::read_scenario(file, world).plan)});
    } catch (const sim::InputError& error) {
      warn(fmt::format("skipped {}", error.what()));
    }
  }
  return entries;
}

}  // namespace stalemate::fuzz
