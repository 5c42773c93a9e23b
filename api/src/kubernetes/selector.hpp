#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "kubernetes/resources.hpp"
#include "stalemate/api/exchange.hpp"

namespace stalemate::api::kubernetes {

/// The objects that a list or a watch is about.
class Selector {
 public:
  /// Empty text asks for nothing. Throws Refusal.
  Selector(std::string_view labels, std::string_view fields, Target target);
  Selector(const Request& request, const Target& target)
      : Selector(request.parameter("labelSelector"), request.parameter("fieldSelector"), target) {}

  bool empty() const { return labels_.empty() && fields_.empty(); }
  /// Whether it asks for one name, so that no second object of a namespace can match.
  bool names_one() const;
  bool matches(const core::Object& object) const;

  struct Requirement {
    enum class Test : std::uint8_t { is_among, is_less, is_greater };

    std::string key;
    /// With none, it asks only whether the key is there.
    std::vector<std::string> values;
    bool negated = false;
    Test test = Test::is_among;
  };

 private:
  std::vector<Requirement> labels_;
  std::vector<Requirement> fields_;
  Target target_;
};

}  // namespace stalemate::api::kubernetes
