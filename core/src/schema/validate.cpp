// Checks a document against a custom schema.
#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include <fmt/format.h>

#include "schema/parts.hpp"
#include "stalemate/core/objects/names.hpp"

namespace stalemate::core::schema {
namespace {

bool is_whole(const Json& value) {
  constexpr double largest_exact = 9007199254740991;
  if (value.is_number_unsigned())
    return value.get<std::uint64_t>() <= std::numeric_limits<std::int64_t>::max();
  if (!value.is_number_float()) return value.is_number();
  const double number = value.get<double>();
  return std::trunc(number) == number && std::abs(number) <= largest_exact;
}

bool has_type(const Json& value, const Node& node) {
  if (node.form == Node::Form::int_or_string) return is_whole(value) || value.is_string();
  return node.type.empty() ||
         (node.type == "integer" ? is_whole(value) : node.type == value.type_name());
}

/// What tells an item of a set or a map from the others.
Json identity_of(const Json& item, const Node& list) {
  if (list.list_type != "map" || !item.is_object()) return item;
  Json keys = Json::object();
  for (const std::string& key : list.list_keys) keys[key] = item.value(key, Json());
  return keys;
}

/// The check of one value that has the right type.
struct ValueCheck {
  const Json& value;
  const Node& node;
  const ValueRules& rules;
  const Json* before;
  const std::string& path;
  Faults& faults;

  void reject(std::string_view rule) const { faults.add_invalid(path, value, rule); }

  void check_size(std::size_t size, const ValueRules::Range& range, std::string_view unit) const {
    if (range.least && std::cmp_less(size, *range.least))
      reject(fmt::format("should have at least {} {}", *range.least, unit));
    if (range.most && std::cmp_greater(size, *range.most)) {
      faults.add(path, value.is_string() ? "Too long" : "Too many",
                 fmt::format("must have at most {} {}", *range.most, unit));
    }
  }

  void check_number() const {
    const double number = value.get<double>();
    if (rules.minimum &&
        (rules.excludes_minimum ? number <= *rules.minimum : number < *rules.minimum))
      reject(fmt::format("should be greater than {}{}",
                         rules.excludes_minimum ? "" : "or equal to ", *rules.minimum));
    if (rules.maximum &&
        (rules.excludes_maximum ? number >= *rules.maximum : number > *rules.maximum))
      reject(fmt::format("should be less than {}{}", rules.excludes_maximum ? "" : "or equal to ",
                         *rules.maximum));
    if (!rules.multiple_of) return;
    constexpr double rounding_error = 1e-9;
    const double times = number / *rules.multiple_of;
    if (*rules.multiple_of <= 0 || std::abs(times - std::round(times)) > rounding_error)
      reject(fmt::format("should be a multiple of {}", *rules.multiple_of));
  }

  void check_text() const {
    const auto& text = value.get_ref<const std::string&>();
    const auto starts_character = [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; };
    check_size(std::ranges::count_if(text, starts_character), rules.characters, "characters");
    if (rules.pattern && !RE2::PartialMatch(text, *rules.pattern))
      reject(fmt::format("should match '{}'", rules.pattern->pattern()));
    if (!has_format(text, node.format)) reject("must be of type " + node.format);
  }

  void check_list() const {
    check_size(value.size(), rules.items, "items");
    std::map<Json, const Json*> earlier;
    if (before != nullptr && before->is_array() && node.list_type == "map") {
      for (const Json& item : *before) earlier.emplace(identity_of(item, node), &item);
    }
    const bool is_unique = node.list_type == "set" || node.list_type == "map";
    std::set<Json> seen;
    for (std::size_t i = 0; i < value.size(); ++i) {
      const Json identity = is_unique ? identity_of(value[i], node) : Json();
      if (is_unique && !seen.insert(identity).second)
        faults.add(item_path(path, i), "Duplicate value", manifest::dump(identity));
      const auto old = earlier.find(identity);
      if (node.items)
        validate(value[i], *node.items, old == earlier.end() ? nullptr : old->second,
                 item_path(path, i), faults);
    }
  }

  void check_object() const {
    check_size(value.size(), rules.members, "properties");
    for (const std::string& key : rules.required) {
      if (!value.contains(key)) faults.add(member_path(path, key), "Required value");
    }
    if (node.is_resource && !path.empty()) check_embedded_resource();
    for (const auto& [key, member] : value.items()) {
      const Node* child =
          node.is_resource && key == "metadata" ? rules.metadata.get() : node.child(key);
      if (rules.refuses_other_members && node.property(key) == nullptr)
        faults.add_invalid(path, key, "is a forbidden property");
      const Json* old = before != nullptr && before->contains(key) ? &(*before)[key] : nullptr;
      if (child != nullptr) validate(member, *child, old, member_path(path, key), faults);
    }
  }

  void check_embedded_resource() const {
    for (const char* key : {"apiVersion", "kind"}) {
      if (!value.contains(key))
        faults.add(member_path(path, key), "Required value");
      else if (value[key] == "")
        faults.add_invalid(member_path(path, key), "", "must not be empty");
    }
    const std::string_view api_version =
        manifest::text_in(manifest::member_of(value, "apiVersion"));
    if (std::ranges::count(api_version, '/') > 1)
      faults.add_invalid(path + ".apiVersion", api_version,
                         "must be a version, or a group and a version");
    static const RE2 word("([[:alpha:]]([-[:alnum:]]{0,61}[[:alnum:]])?)?");
    const std::string kind(manifest::text_in(manifest::member_of(value, "kind")));
    if (!RE2::FullMatch(kind, word))
      faults.add_invalid(path + ".kind", kind, "must be letters, digits and '-'");

    Json metadata = value.value("metadata", Json::object());
    manifest::normalise(metadata, *node.property("metadata"), path + ".metadata");
    const std::string_view name = manifest::text_in(manifest::member_of(metadata, "name"));
    if (name == "." || name == ".." || name.find_first_of("/%") != std::string_view::npos)
      faults.add_invalid(path + ".metadata.name", name,
                         "may not be '.' or '..', or contain '/' or '%'");
    for (const auto& [key, label] : manifest::member_of(metadata, "labels").items()) {
      if (!is_qualified_name(key) || !is_label_value(label.get<std::string>()))
        faults.add_invalid(path + ".metadata.labels", key, "it is no valid label");
    }
  }

  void check_alternatives() const {
    const auto fits = [this](const Node::Pointer& alternative) {
      Faults own;
      validate(value, *alternative, nullptr, path, own);
      return own.empty();
    };
    for (const Node::Pointer& each : rules.all_of) validate(value, *each, nullptr, path, faults);
    if (!rules.any_of.empty() && std::ranges::none_of(rules.any_of, fits))
      reject("must validate at least one schema (anyOf)");
    if (!rules.one_of.empty() && std::ranges::count_if(rules.one_of, fits) != 1)
      reject("must validate one and only one schema (oneOf)");
    if (rules.none_of && fits(rules.none_of)) reject("must not validate the schema (not)");
  }
};

}  // namespace

void validate(const Json& value, const Node& node, const Json* before, const std::string& path,
              Faults& faults) {
  // Ratcheting: a stricter schema does not reject what an update leaves as it was.
  if (before != nullptr && *before == value) return;
  if (!has_type(value, node) && !(value.is_null() && node.nullable)) {
    const bool either = node.form == Node::Form::int_or_string;
    return faults.add_invalid(path, value,
                              "must be of type " + (either ? "integer,string" : node.type));
  }
  if (!node.rules) return;
  const ValueRules& rules = *node.rules;
  const ValueCheck check{value, node, rules, before, path, faults};
  if (value.is_number()) check.check_number();
  if (value.is_string()) check.check_text();
  if (value.is_array()) check.check_list();
  if (value.is_object()) check.check_object();
  if (!rules.choices.empty() &&
      std::count(rules.choices.begin(), rules.choices.end(), value) == 0) {
    faults.add(path, "Unsupported value",
               fmt::format("{:.60}: supported values: {:.400}", manifest::dump(value),
                           manifest::dump(rules.choices)));
  }
  if (!value.is_null()) check.check_alternatives();
}

}  // namespace stalemate::core::schema
