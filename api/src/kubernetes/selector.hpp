#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "stalemate/records/objects.hpp"

namespace stalemate::api::kubernetes {

/// The objects that a list or a watch is about.
class Selector {
 public:
  /// Empty text asks for nothing. Throws Refusal.
  Selector(std::string_view labels, std::string_view fields);

  bool matches(const core::Object& object) const;

  struct Requirement {
    std::string key;
    /// With none, it asks only whether the key is there.
    std::vector<std::string> values;
    bool negated = false;
  };

 private:
  std::vector<Requirement> labels_;
  std::vector<Requirement> fields_;
};

}  // namespace stalemate::api::kubernetes
