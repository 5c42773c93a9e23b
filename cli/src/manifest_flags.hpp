#pragma once

#include <map>

#include "commands.hpp"
#include "stalemate/aimed/search.hpp"

namespace stalemate::cli {

/// What `--install` and `--samples` name, read and checked.
struct Manifests {
  aimed::Target target;
  std::vector<sim::Value> samples;

  /// Tells them from other manifests, for a campaign that is to be resumed or merged.
  std::map<std::string, std::string> settings() const;
};

/// Empty if the invocation has no outside program. With one, it also runs that program once, which
/// throws std::runtime_error if it does not start.
std::optional<Manifests> read_manifests(const Invocation& invocation, const ManifestFlags& flags);

/// Learns from the samples, and passes on what the user should know.
aimed::AimedSearch aim_search(const Invocation& invocation, const Manifests& manifests,
                              fuzz::Search search);

}  // namespace stalemate::cli
