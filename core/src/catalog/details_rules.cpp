#include "catalog/details_rules.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace stalemate::core {
namespace {

constexpr std::size_t most_meta_pairs = 64;
constexpr std::size_t longest_meta_key = 128;
constexpr std::size_t longest_meta_value = 512;
constexpr int greatest_weight = 65'535;

bool suits_meta_key(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         (letter >= '0' && letter <= '9') || letter == '_' || letter == '-';
}

/// Empty if it has none.
std::string_view flaw_of_pair(const std::string& key, const std::string& value) {
  if (key.empty()) return "Key cannot be blank";
  if (!std::ranges::all_of(key, suits_meta_key)) return "Key contains invalid characters";
  if (key.size() > longest_meta_key) return "Key is too long (limit: 128 characters)";
  if (key.starts_with("consul-")) return "Key prefix 'consul-' is reserved for internal use";
  if (value.size() > longest_meta_value) return "Value is too long (limit: 512 characters)";
  return {};
}

}  // namespace

Status check_details(const InstanceDetails& details) {
  if (details.address == "0.0.0.0" || details.address == "::" || details.address == "[::]") {
    return Error{Code::invalid, "invalid service address"};
  }
  if (details.meta.size() > most_meta_pairs) {
    return Error{Code::invalid, "invalid Service Meta: more than 64 key/value pairs"};
  }
  for (const auto& [key, value] : details.meta) {
    if (const std::string_view flaw = flaw_of_pair(key, value); !flaw.empty()) {
      return Error{Code::invalid,
                   fmt::format("invalid Service Meta: Couldn't load metadata pair ('{}', '{}'): {}",
                               key, value, flaw)};
    }
  }
  return Done{};
}

Status check_weights(Weights weights) {
  const auto refusal = [](const std::string& reason) {
    return Error{Code::invalid, "invalid Weights: " + reason};
  };
  if (weights.passing < 1) return refusal("Passing must be greater than 0");
  if (weights.warning < 0) return refusal("Warning must be greater or equal than 0");
  if (std::max(weights.passing, weights.warning) > greatest_weight) {
    return refusal("DNS Weight must be between 0 and 65535");
  }
  return Done{};
}

Status check_query(const QueryCatalog& query) {
  if (!query.name.empty()) return Done{};
  switch (query.listing) {
    case Listing::node:
    case Listing::node_checks:
      return Error{Code::invalid, "missing node name"};
    case Listing::instances:
    case Listing::service_checks:
      return Error{Code::invalid, "missing service name"};
    case Listing::checks:
      return Error{Code::invalid, "missing check state"};
    default:
      return Done{};
  }
}

}  // namespace stalemate::core
