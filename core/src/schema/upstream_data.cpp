#include "stalemate/core/manifests/upstream_data.hpp"

#include <algorithm>
#include <array>

namespace stalemate::core::manifest {
namespace {

// NOLINTNEXTLINE(*-avoid-c-arrays): its size is that of the literal.
constexpr char upstream_file[] =
#include "kubernetes.tsv.inc"
    ;

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

std::vector<UpstreamRow> rows_of_sort(std::string_view sort) {
  std::vector<UpstreamRow> rows;
  for (std::string_view rest(upstream_file, sizeof upstream_file - 1); !rest.empty();) {
    std::string_view line = take_until(rest, '\n');
    if (take_until(line, '\t') != sort) continue;
    const std::string_view key = take_until(line, '\t');
    rows.push_back({key, line});
  }
  return rows;
}

}  // namespace

const std::vector<UpstreamRow>& upstream_rows(UpstreamTable table) {
  static const std::array tables{rows_of_sort("resource"), rows_of_sort("kind"),
                                 rows_of_sort("type")};
  return tables.at(static_cast<std::size_t>(table));
}

std::string_view upstream_json(UpstreamTable table, std::string_view key) {
  const std::vector<UpstreamRow>& rows = upstream_rows(table);
  const auto found = std::ranges::find(rows, key, &UpstreamRow::key);
  return found == rows.end() ? std::string_view() : found->json;
}

}  // namespace stalemate::core::manifest
