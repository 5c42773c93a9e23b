#pragma once

#include <filesystem>
#include <optional>

#include "general_checks/observation.hpp"

namespace stalemate::program {

/// Keeps observations in files, so that all the processes of one command share them. It only saves
/// time: an observation follows from its plan, and a later one may take its place.
class ReferenceCache {
 public:
  explicit ReferenceCache(std::filesystem::path folder) : folder_(std::move(folder)) {}

  std::optional<Observation> find(std::uint64_t key) const;
  void store(std::uint64_t key, const Observation& observation) const;

 private:
  std::filesystem::path file_for(std::uint64_t key) const;

  std::filesystem::path folder_;
};

}  // namespace stalemate::program
