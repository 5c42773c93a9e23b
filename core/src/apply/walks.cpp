#include "apply/walks.hpp"

#include <algorithm>
#include <map>

namespace stalemate::core::manifest {
namespace {

struct Part {
  /// A stored list may repeat a key. Those items then count as one indivisible value.
  std::vector<const Json*> values;
  Shape shape;
  bool is_declared = false;
};
using Parts = std::map<std::string, Part>;

/// By their steps. A value that does not divide has none.
Parts parts_of(const Json& value, Shape shape) {
  Parts parts;
  if (shape.has_members(value)) {
    for (const auto& [name, member] : value.get_ref<const Json::object_t&>())
      parts.emplace("f:" + name, Part{{&member}, shape.member(name), shape.declares(name)});
  } else if (shape.has_items(value)) {
    for (const Json& item : value)
      parts.emplace(shape.step_to(item), Part{{}, shape.item()})
          .first->second.values.push_back(&item);
  }
  return parts;
}

bool divides(const Json& value, Shape shape) {
  return shape.has_members(value) || shape.has_items(value);
}

enum class Structs : std::uint8_t { only_if_empty, all };

void collect(const Json& value, Shape shape, Structs structs, FieldPath& path, FieldSet& fields) {
  for (const auto& [step, part] : parts_of(value, shape)) {
    const Json& inside = *part.values.front();
    path.push_back(step);
    if (structs == Structs::all || !part.is_declared || !divides(inside, part.shape) ||
        (inside.is_object() && inside.empty()))
      fields.insert(path);
    if (part.values.size() == 1) collect(inside, part.shape, structs, path, fields);
    path.pop_back();
  }
}

void collect_whole(const Part& part, FieldPath& path, FieldSet& fields) {
  fields.insert(path);
  if (part.values.size() == 1)
    collect(*part.values.front(), part.shape, Structs::all, path, fields);
}

void compare_values(const Json& before, const Json& after, Shape shape, FieldPath& path,
                    FieldChanges& changes) {
  if (before == after) return;
  if (!divides(before, shape) || !divides(after, shape)) changes.modified.insert(path);
  Parts gone = parts_of(before, shape);
  const auto same = [](const Json* one, const Json* other) { return *one == *other; };
  for (const auto& [step, part] : parts_of(after, shape)) {
    path.push_back(step);
    const auto old = gone.extract(step);
    if (old.empty()) {
      collect_whole(part, path, changes.added);
    } else if (old.mapped().values.size() == 1 && part.values.size() == 1) {
      compare_values(*old.mapped().values.front(), *part.values.front(), part.shape, path, changes);
    } else if (!std::ranges::equal(old.mapped().values, part.values, same)) {
      changes.modified.insert(path);
    }
    path.pop_back();
  }
  for (const auto& [step, part] : gone) {
    path.push_back(step);
    collect_whole(part, path, changes.removed);
    path.pop_back();
  }
}

/// The applied items get the applied order. Each other item stays ahead of the applied item that it
/// was ahead of, and a new item goes as late as that order allows.
void merge_items(Json& live, const Json& applied, Shape shape) {
  const Parts present = parts_of(live, shape);
  const Parts wanted = parts_of(applied, shape);
  Json merged = Json::array();
  std::size_t passed = 0;
  const auto keep_others_until = [&](const std::string& stop) {
    for (; passed < live.size(); ++passed) {
      const std::string step = shape.step_to(live[passed]);
      if (step == stop) return;
      if (!wanted.contains(step)) merged.push_back(live[passed]);
    }
  };
  std::vector<Json> fresh;
  const auto add_fresh = [&] {
    for (Json& item : std::exchange(fresh, {})) merged.push_back(std::move(item));
  };
  for (const Json& item : applied) {
    const std::string step = shape.step_to(item);
    const auto old = present.find(step);
    if (old == present.end()) {
      fresh.push_back(item);
      continue;
    }
    keep_others_until(step);
    add_fresh();
    merged.push_back(old->second.values.size() == 1 ? *old->second.values.front() : Json());
    merge_fields(merged.back(), item, shape.item());
  }
  keep_others_until({});
  add_fresh();
  live = std::move(merged);
}

void remove_below(Json& value, const FieldSet& fields, Shape shape, FieldPath& path) {
  if (!divides(value, shape)) return;
  Json kept(value.type());
  for (auto part = value.begin(); part != value.end(); ++part) {
    path.push_back(value.is_object() ? "f:" + part.key() : shape.step_to(*part));
    if (!fields.contains(path)) {
      remove_below(*part, fields, value.is_object() ? shape.member(part.key()) : shape.item(),
                   path);
      (value.is_object() ? kept[part.key()] : kept.emplace_back()) = std::move(*part);
    }
    path.pop_back();
  }
  value = std::move(kept);
}

}  // namespace

FieldSet fields_in(const Json& value, Shape shape) {
  FieldSet fields;
  FieldPath path;
  collect(value, shape, Structs::only_if_empty, path, fields);
  return fields;
}

FieldChanges compare_fields(const Json& before, const Json& after, Shape shape) {
  FieldChanges changes;
  FieldPath path;
  compare_values(before, after, shape, path, changes);
  return changes;
}

void merge_fields(Json& live, const Json& applied, Shape shape) {
  if (shape.has_members(live) && applied.is_object()) {
    for (const auto& [name, member] : applied.items())
      merge_fields(live[name], member, shape.member(name));
  } else if (shape.has_items(live) && applied.is_array()) {
    merge_items(live, applied, shape);
  } else if (!applied.is_null() || !divides(live, shape) || live.empty()) {
    live = applied;
  }
}

FieldSet with_enclosing_structs(FieldSet fields, Shape shape) {
  FieldSet enclosing;
  for (const FieldPath& path : fields) {
    Shape at = shape;
    for (auto step = path.begin(); step != path.end(); ++step) {
      const bool is_member = step->starts_with("f:");
      const std::string_view name = std::string_view(*step).substr(2);
      if (is_member && at.declares(name)) enclosing.emplace(path.begin(), std::next(step));
      at = is_member ? at.member(name) : at.item();
    }
  }
  fields.merge(enclosing);
  return fields;
}

void remove_fields(Json& value, const FieldSet& fields, Shape shape) {
  FieldPath path;
  if (!fields.empty()) remove_below(value, fields, shape, path);
}

}  // namespace stalemate::core::manifest
