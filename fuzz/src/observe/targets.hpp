#pragma once

#include <map>
#include <vector>

#include "stalemate/sim/world_type.hpp"

namespace stalemate::fuzz {

/// A name says which thing a step is about, and steps should agree on it. Any other value says what
/// to do to the thing, and a step that agreed with the one before would change nothing.
inline bool is_name(const sim::Param& param) {
  return param.type == sim::Value::Type::text && param.choices.empty() && !param.is_setting;
}

/// Whether it is one of the keys that any step may have, to say when it starts or ends.
inline bool is_timing(const sim::Param& key) {
  return key.name == "after" || key.name == "background" || key.name == "outlast-settle";
}

/// Which table holds the things that each request of a world is about. See Verb::targets.
class TargetTables {
 public:
  struct Binding {
    /// An index into the world's tables.
    std::size_t table = 0;
    /// Each of the verb's names that the table has, with its column.
    std::vector<std::pair<const sim::Param*, std::size_t>> columns;
  };

  explicit TargetTables(const sim::WorldType& world);

  /// Null if it has none, like any verb that opens: that makes what it names.
  const Binding* of(const sim::Verb& verb) const;

 private:
  std::map<const sim::Verb*, Binding> bindings_;
};

}  // namespace stalemate::fuzz
