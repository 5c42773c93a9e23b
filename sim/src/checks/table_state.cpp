#include "checks/table_state.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "stalemate/sim/possible_values.hpp"

namespace stalemate::sim {
namespace {

/// The rows, with all but the chosen columns blank.
TextRows projected(const TextRows& rows, const std::vector<bool>& kept) {
  TextRows result;
  for (TextRow row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (!kept[column]) row[column].clear();
    }
    result.insert(std::move(row));
  }
  return result;
}

std::size_t cells_in_common(const TextRow& one, const TextRow& other) {
  std::size_t count = 0;
  for (std::size_t column = 0; column < one.size(); ++column) count += one[column] == other[column];
  return count;
}

}  // namespace

TableStates read_tables(const WorldType& world, Stage& stage) {
  TableStates states;
  for (const Table& table : world.tables) {
    TextRows& rows = states.emplace_back();
    if (table.twin == TwinRole::ignored || !stage.layout().has_feature(table.needs)) continue;
    for (const Table::Row& row : table.rows(stage)) {
      STALEMATE_ASSERT(row.size() == table.columns.size());
      TextRow text;
      std::ranges::transform(row, std::back_inserter(text), plain_text);
      rows.insert(std::move(text));
    }
  }
  return states;
}

std::optional<RowDifference> compare_rows(const TextRows& faulty,
                                          const std::vector<const TextRows*>& fault_free) {
  const TextRows& twin = *fault_free.front();
  if (faulty == twin) return std::nullopt;
  const std::size_t width = (faulty.empty() ? twin : faulty).begin()->size();
  const auto is_steady = [&](const std::vector<bool>& columns) {
    const TextRows wanted = projected(twin, columns);
    return std::ranges::all_of(
        fault_free, [&](const TextRows* rows) { return projected(*rows, columns) == wanted; });
  };
  // If the seeds do not even agree on the number of rows, the table says nothing.
  std::vector<bool> kept(width, false);
  if (!is_steady(kept)) return std::nullopt;
  for (std::size_t column = 0; column < width; ++column) {
    kept[column] = true;
    kept[column] = is_steady(kept);
  }

  const TextRows expected = projected(twin, kept);
  const TextRows actual = projected(faulty, kept);
  std::vector<TextRow> missing;
  std::vector<TextRow> extra;
  std::ranges::set_difference(expected, actual, std::back_inserter(missing));
  std::ranges::set_difference(actual, expected, std::back_inserter(extra));
  if (missing.empty() && extra.empty()) return std::nullopt;
  if (missing.size() > extra.size()) return RowDifference{.only_in_twin = missing.front()};
  if (missing.size() < extra.size()) return RowDifference{.only_with_faults = extra.front()};
  return RowDifference{missing.front(),
                       *std::ranges::max_element(extra, {}, [&](const TextRow& row) {
                         return cells_in_common(row, missing.front());
                       })};
}

std::string row_text(const Table& table, const TextRow& row) {
  std::vector<std::string> cells;
  for (std::size_t column = 0; column < row.size(); ++column) {
    if (!row[column].empty()) cells.push_back(table.columns[column].name + ": " + row[column]);
  }
  return fmt::format("{{{}}}", fmt::join(cells, ", "));
}

}  // namespace stalemate::sim
