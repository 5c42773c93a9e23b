#include "general_checks/reference_cache.hpp"

#include <fstream>
#include <sstream>

#include <fmt/format.h>
#include <unistd.h>

namespace stalemate::program {
namespace {

constexpr std::uint64_t most_files = 2'048;

}  // namespace

std::filesystem::path ReferenceCache::file_for(std::uint64_t key) const {
  return folder_ / fmt::format("reference-{}", key % most_files);
}

std::optional<Observation> ReferenceCache::find(std::uint64_t key) const {
  std::ifstream file(file_for(key), std::ios::binary);
  std::uint64_t its_key = 0;
  if (!(file >> its_key) || its_key != key) return std::nullopt;
  std::ostringstream bytes;
  bytes << file.ignore().rdbuf();
  return sim::from_wire<Observation>(bytes.view());
}

void ReferenceCache::store(std::uint64_t key, const Observation& observation) const {
  const std::filesystem::path draft = folder_ / fmt::format("draft-{}", ::getpid());
  std::ofstream file(draft, std::ios::binary);
  file << key << ' ' << sim::to_wire(observation);
  file.close();
  std::error_code ignored;
  if (file) std::filesystem::rename(draft, file_for(key), ignored);
}

}  // namespace stalemate::program
