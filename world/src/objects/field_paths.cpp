// Field paths in the `where` of a table of objects.
#include <algorithm>
#include <span>

#include "objects/registry.hpp"
#include "stalemate/core/manifests/manifest.hpp"
#include "stalemate/core/manifests/schema_node.hpp"
#include "stalemate/sim/plan/field_path.hpp"
#include "stalemate/sim/plan/json_values.hpp"

namespace stalemate::world {
namespace {

std::size_t index_of_column(const std::vector<std::string>& columns, std::string_view name) {
  return static_cast<std::size_t>(std::ranges::find(columns, name) - columns.begin());
}

/// As the HTTP API would show it.
Value manifest_at(const Stage& stage, const core::KindRegistry& kinds, const core::ObjectKey& key) {
  const core::Kind* kind = kinds.find(key.kind);
  const auto object = stored_objects(stage).find(key);
  if (kind == nullptr || !object) return {};
  return sim::value_of(core::manifest::encode(
      *object, {kinds, kind, kind->api_version(), key.name.ns, key.name.name}));
}

/// Says which part of the path the schema does not have. Nothing, if it has them all or allows any.
std::string gap_in_schema(const core::Schema::Node* node, std::span<const sim::PathPart> path) {
  if (node == nullptr || path.empty() || node->keeps_unknown_fields || node->values ||
      node->form != core::Schema::Node::Form::plain || node->type.empty())
    return {};
  const sim::PathPart& first = path.front();
  if (node->items) {
    const bool is_index = first.name.find_first_not_of("0123456789") == std::string::npos;
    return gap_in_schema(node->items.get(), path.subspan(is_index ? 1 : 0));
  }
  if (first.wanted.given() && node->property(first.name) != nullptr)
    return gap_in_schema(node, path.subspan(1));
  std::string key;
  for (std::size_t used = 0; used < path.size(); ++used) {
    key += (used > 0 ? "." : "") + path[used].name;
    if (const auto* inner = node->property(key))
      return gap_in_schema(inner, path.subspan(used + 1));
  }
  std::vector<std::string> known;
  if (node->properties) {
    for (const auto& [name, inner] : *node->properties) known.push_back(name);
  }
  return sim::unknown_name("field", first.name, known).what();
}

}  // namespace

void allow_field_paths(sim::Table& table, std::string_view kind) {
  table.select = [kind, all_rows = table.rows, select = table.select,
                  columns = sim::names_in(table.columns)](Stage& stage, const Value& where) {
    Rows rows = select ? select(stage, where) : all_rows(stage);
    if (std::ranges::none_of(where.fields(), sim::is_field_path, &sim::Field::key)) return rows;
    const core::KindRegistry kinds = stored_kinds(stage);
    for (sim::Table::Row& row : rows) {
      const auto cell = [&](std::string_view name) -> const Value& {
        return row.at(index_of_column(columns, name));
      };
      // A manifest is costly, and is of no use for a row that its columns rule out.
      const bool may_match = std::ranges::all_of(where.fields(), [&](const sim::Field& wanted) {
        return sim::is_field_path(wanted.key) || cell(wanted.key) == wanted.value;
      });
      const core::ObjectKey key{kind.empty() ? cell("kind").text() : kind,
                                {cell("namespace").text(), cell("name").text()}};
      row.push_back(may_match ? manifest_at(stage, kinds, key) : Value());
    }
    return rows;
  };
  table.rule_out_field = [kind](Stage& stage, const Value& where, std::string_view path) {
    const core::KindRegistry kinds = stored_kinds(stage);
    const core::Kind* found = kinds.find(kind.empty() ? where["kind"].text() : kind);
    if (found == nullptr) return std::string();
    const std::string gap = gap_in_schema(found->schema.root(), sim::parse_field_path(path));
    return gap.empty() ? gap : fmt::format("no {} has {}: {}", found->name, path, gap);
  };
}

}  // namespace stalemate::world
