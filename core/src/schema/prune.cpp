// Takes out of a document what its schema does not know, and adds the defaults.
#include "schema/parts.hpp"

namespace stalemate::core::schema {
namespace {

/// The items of a list that keeps unknown fields keep theirs too: that is `inherited`.
void prune(Json& value, const Node& node, bool inherited, const std::string& path,
           std::vector<std::string>& unknown) {
  const bool keeps = inherited || node.keeps_unknown_fields;
  if (node.is_built_in && node.form != Node::Form::plain) {
    if (node.form == Node::Form::schema_or_flag || node.form == Node::Form::schema_or_schemas)
      prune(value, *built_in_node(schema_type), false, path, unknown);
    return;
  }
  // The wrong type is reported later, and with the whole value.
  if (!node.type.empty() && node.type != value.type_name()) return;
  if (value.is_array() && (node.items || !keeps)) {
    for (std::size_t i = 0; i < value.size(); ++i) {
      if (value[i].is_structured())
        prune(value[i], node.items ? *node.items : node, keeps, item_path(path, i), unknown);
    }
  }
  if (!value.is_object()) return;
  for (auto member = value.begin(); member != value.end();) {
    const Node* child = node.child(member.key());
    if (child == nullptr && !keeps) {
      unknown.push_back(member_path(path, member.key()));
      member = value.erase(member);
      continue;
    }
    if (child != nullptr && member->is_structured())
      prune(*member, *child, false, member_path(path, member.key()), unknown);
    ++member;
  }
}

class Defaulter {
 public:
  void fill(Json& value, const Node& node) {
    if (value.is_null() && !node.nullable) set_default(value, node);
    if (value.is_array() && node.items) {
      for (Json& item : value) fill(item, *node.items);
    }
    // The metadata of an embedded resource.
    if (node.is_built_in) return manifest::normalise(value, node, "metadata");
    if (!value.is_object()) return;
    if (node.properties) {
      for (const auto& [key, child] : *node.properties) {
        if (!child->fallback.is_null() && !value.contains(key)) set_default(value[key], *child);
      }
    }
    for (auto member = value.begin(); member != value.end();) {
      const Node* child = node.child(member.key());
      if (child != nullptr) fill(*member, *child);
      const bool dropped = child != nullptr && member->is_null() && !child->nullable;
      member = dropped ? value.erase(member) : std::next(member);
    }
  }

 private:
  /// Defaults inside defaults multiply, so their bytes are counted.
  void set_default(Json& value, const Node& node) {
    constexpr std::size_t most_added = 1 << 20;
    value = node.fallback;
    added_ += manifest::dump(value).size() + 1;
    if (added_ > most_added) manifest::invalid("its defaults come to more than 1 MiB");
  }

  std::size_t added_ = 0;
};

}  // namespace

void fill_defaults(Json& value, const Node& node) {
  Defaulter().fill(value, node);
}

}  // namespace stalemate::core::schema

namespace stalemate::core::manifest {

std::vector<std::string> drop_unknown_fields(Json& value, const Schema::Node& node) {
  std::vector<std::string> unknown;
  schema::prune(value, node, false, "", unknown);
  return unknown;
}

void prune_and_default(Json& value, const Schema::Node& node) {
  drop_unknown_fields(value, node);
  Json filled = value;
  try {
    schema::fill_defaults(filled, node);
  } catch (const Rejection&) {
    return;  // An object that is stored must stay readable.
  }
  value = std::move(filled);
}

}  // namespace stalemate::core::manifest
