#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "stalemate/sim/stage.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::sim {

/// One table's rows at one moment, as text, in no order.
using TextRow = std::vector<std::string>;
using TextRows = std::multiset<TextRow>;
/// By the index of the table. One that the twin ignores, or that this layout lacks, is empty.
using TableStates = std::vector<TextRows>;

TableStates read_tables(const WorldType& world, Stage& stage);

/// A row that two runs hold in different numbers, and what stands in its place.
struct RowDifference {
  /// Either may be missing.
  std::optional<TextRow> only_in_twin;
  std::optional<TextRow> only_with_faults;
};

/// Compares `faulty` with the same table under several fault-free seeds. It leaves out, as empty
/// cells, each column that differs between those.
std::optional<RowDifference> compare_rows(const TextRows& faulty,
                                          const std::vector<const TextRows*>& fault_free);

/// Such as "{name: web, ready: true}".
std::string row_text(const Table& table, const TextRow& row);

}  // namespace stalemate::sim
