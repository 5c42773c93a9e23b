#pragma once

#include <string>
#include <vector>

#include "samples/edits.hpp"
#include "steps.hpp"

namespace stalemate::aimed {

/// An object that the program made for a sample.
struct Child {
  std::string kind;
  std::string ns;
  /// It ends in `*` if it was generated.
  std::string name;
  /// A merge patch that makes it drift from what its maker wants. Null if none is known.
  Json drift;
};

/// A sample that the program acts on, and what fault-free runs have taught about it.
struct Sample {
  Json manifest;
  /// The other samples that it may need, such as a Secret.
  std::vector<Value> companions;
  /// Only those that the API server accepts.
  std::vector<Edit> edits;
  std::vector<Child> children;
  /// What `set-pod` can call its pods: their own names, or that of their workload.
  std::vector<Child> pods;
  bool is_namespaced = true;
  /// How long after it is created the program has begun each sort of work.
  Duration reaction_time{};
};

}  // namespace stalemate::aimed
