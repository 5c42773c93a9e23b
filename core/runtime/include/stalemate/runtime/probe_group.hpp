#pragma once

#include <deque>
#include <string_view>

#include "stalemate/runtime/change.hpp"

namespace stalemate {

/// The probes of one domain. Declaring a probe lists it, so that none can be left out of a world.
/// A group is filled in before main(), and never changes afterwards.
class ProbeGroup {
 public:
  const Probe& declare(std::string_view name, std::string_view doc) {
    return probes_.emplace_back(name, doc);
  }
  const std::deque<Probe>& probes() const { return probes_; }

 private:
  std::deque<Probe> probes_;
};

}  // namespace stalemate
