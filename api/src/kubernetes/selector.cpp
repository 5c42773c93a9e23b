#include "kubernetes/selector.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "kubernetes/options.hpp"
#include "kubernetes/refusal.hpp"
#include "stalemate/core/manifests/schema_node.hpp"
#include "stalemate/core/objects/names.hpp"

namespace stalemate::api::kubernetes {
namespace {

using Requirement = Selector::Requirement;

class LabelSelectorParser {
 public:
  explicit LabelSelectorParser(std::string_view text) : whole_(text), rest_(text) {}

  std::vector<Requirement> requirements() {
    std::vector<Requirement> all;
    skip_spaces();
    if (rest_.empty()) return all;
    all.push_back(requirement());
    while (eat(",")) all.push_back(requirement());
    if (!rest_.empty()) fail("a comma or the end");
    return all;
  }

 private:
  Requirement requirement() {
    const bool absent = eat("!");
    Requirement made{word(), {}, absent};
    if (!core::is_qualified_name(made.key)) fail("a key");
    if (absent || rest_.empty() || rest_.front() == ',') return made;
    if (const bool less = eat("<"); less || eat(">")) {
      made.test = less ? Requirement::Test::is_less : Requirement::Test::is_greater;
      made.values = {word()};
      if (!integer_from(made.values.front())) fail("an integer");
      return made;
    }
    made.negated = eat("!=");
    if (made.negated || eat("==") || eat("=")) {
      made.values = {word()};
      return made;
    }
    const std::string verb = word();
    made.negated = verb == "notin";
    if ((verb != "in" && !made.negated) || !eat("(")) fail("=, !=, 'in (' or 'notin ('");
    made.values.push_back(word());
    while (eat(",")) made.values.push_back(word());
    if (!eat(")")) fail("')'");
    return made;
  }

  void skip_spaces() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t"), rest_.size()));
  }

  bool eat(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    skip_spaces();
    return true;
  }

  std::string word() {
    std::string text(rest_.substr(0, rest_.find_first_of(" \t,=!()<>")));
    eat(text);
    return text;
  }

  [[noreturn]] void fail(std::string_view expected) const {
    malformed(fmt::format(R"(unable to parse the selector "{}": expected {} at position {})",
                          whole_, expected, whole_.size() - rest_.size()));
  }

  std::string_view whole_;
  std::string_view rest_;
};

/// In a field selector, a backslash makes a comma, an equals sign or a backslash part of the value.
std::vector<Requirement> read_field_selector(std::string_view text) {
  const auto fail = [whole = text](std::string_view why) {
    malformed(fmt::format(R"(unable to parse the field selector "{}": {})", whole, why));
  };
  std::vector<Requirement> all;
  for (; !text.empty(); text.remove_prefix(text.empty() ? 0 : 1)) {
    if (text.front() == ',') continue;
    const std::size_t equals = text.find_first_of("=,");
    if (equals == std::string_view::npos || text[equals] != '=') fail("each term needs = or !=");
    Requirement term{std::string(text.substr(0, equals)), {""}};
    term.negated = term.key.ends_with('!');
    if (term.negated) term.key.pop_back();
    text.remove_prefix(equals + 1);
    if (!term.negated && text.starts_with('=')) text.remove_prefix(1);
    for (; !text.empty() && text.front() != ','; text.remove_prefix(1)) {
      if (text.front() == '=') fail("an equals sign in a value needs a backslash");
      if (text.front() == '\\') {
        text.remove_prefix(1);
        if (text.find_first_of(",=\\") != 0) fail("a backslash escapes only itself, ',' and '='");
      }
      term.values.front() += text.front();
    }
    all.push_back(std::move(term));
  }
  return all;
}

/// A field that a built-in type omits when it is zero is selected as that zero.
std::string zero_text(const core::Schema::Node* node, std::string_view path) {
  while (node != nullptr && !path.empty()) {
    const std::size_t dot = std::min(path.find('.'), path.size());
    node = node->child(path.substr(0, dot));
    path.remove_prefix(std::min(dot + 1, path.size()));
  }
  if (node == nullptr || !node->is_built_in) return "";
  return node->type == "boolean" ? "false" : node->type == "integer" ? "0" : "";
}

std::string field_text(const Json& json, const core::Kind& kind, std::string_view field) {
  // These two are older than the fields that they select by.
  if (!kind.is_custom() && field == "status.successful") field = "status.succeeded";
  if (!kind.is_custom() && field == "source")
    field = manifest::member_of(json, "source").contains("component") ? "source.component"
                                                                      : "reportingComponent";
  const Json& value = manifest::member_at(json, field);
  if (value.is_null()) return zero_text(kind.schema.root(), field);
  return value.is_string() ? value.get<std::string>() : to_text(value);
}

/// `value` is null if the key is absent.
bool is_met(const Requirement& requirement, const std::string* value) {
  if (requirement.test != Requirement::Test::is_among) {
    const auto number = value != nullptr ? integer_from(*value) : std::nullopt;
    const auto bound = integer_from(requirement.values.front());
    return number &&
           (requirement.test == Requirement::Test::is_less ? number < bound : number > bound);
  }
  const bool found = value != nullptr && (requirement.values.empty() ||
                                          std::ranges::count(requirement.values, *value) > 0);
  return found != requirement.negated;
}

}  // namespace

Selector::Selector(std::string_view labels, std::string_view fields, Target target)
    : labels_(LabelSelectorParser(labels).requirements()),
      fields_(read_field_selector(fields)),
      target_(std::move(target)) {
  for (const Requirement& label : labels_) {
    if (std::ranges::all_of(label.values, core::is_label_value)) continue;
    malformed(fmt::format(R"(unable to parse the selector "{}": {} has a value that no label can)",
                          labels, label.key));
  }
  for (const Requirement& field : fields_) {
    if (field.key != "metadata.name" && field.key != "metadata.namespace" &&
        std::ranges::count(target_.kind->selectable_fields, field.key) == 0)
      malformed("field label not supported: " + field.key);
  }
}

bool Selector::names_one() const {
  return std::ranges::any_of(fields_, [](const Requirement& field) {
    return field.key == "metadata.name" && !field.negated;
  });
}

bool Selector::matches(const core::Object& object) const {
  const auto label_met = [&](const Requirement& requirement) {
    return is_met(requirement, core::find_in(object.labels, requirement.key));
  };
  Json json;
  const auto field_met = [&](const Requirement& requirement) {
    if (requirement.key == "metadata.name") return is_met(requirement, &object.name());
    if (requirement.key == "metadata.namespace") return is_met(requirement, &object.ns());
    if (json.is_null()) json = encode(object, target_);
    const std::string text = field_text(json, *target_.kind, requirement.key);
    return is_met(requirement, &text);
  };
  return std::ranges::all_of(labels_, label_met) && std::ranges::all_of(fields_, field_met);
}

}  // namespace stalemate::api::kubernetes
