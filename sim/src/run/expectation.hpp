#pragma once

#include <string>
#include <vector>

#include "stalemate/sim/plan/field_path.hpp"
#include "stalemate/sim/plan/plan.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::sim {

/// The table, `where` and bounds of an `expect`, or of a `wait` with `until`. Otherwise null.
const Value* expectation_in(const Step& step);

/// A count of matching rows, and the bounds that it must keep.
class Expectation {
 public:
  Expectation(const WorldType& world, const Value& args);

  const Table& table() const { return *table_; }
  bool holds_with_no_rows() const { return least_ == 0; }
  bool always_holds() const {
    return least_ == 0 && most_ == std::numeric_limits<std::int64_t>::max();
  }
  bool holds(Stage& stage) const;
  /// Says what was expected, and what is there instead.
  std::string describe_miss(Stage& stage) const;

 private:
  struct PathTest {
    std::string key;
    std::vector<PathPart> path;
    /// Not given if the field must be absent.
    Value wanted;
  };

  std::vector<Table::Row> rows(Stage& stage) const;
  bool matches(const Table::Row& row) const;
  Value describe(const Table::Row& row) const;

  const Table* table_;
  Value where_;
  /// One for each of the first fields of `where_`. The others are paths.
  std::vector<std::size_t> columns_;
  std::vector<PathTest> paths_;
  std::int64_t least_ = 0;
  std::int64_t most_ = std::numeric_limits<std::int64_t>::max();
};

}  // namespace stalemate::sim
