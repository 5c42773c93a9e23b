#include "kubernetes/selector.hpp"

#include <fmt/core.h>

#include "kubernetes/refusal.hpp"
#include "stalemate/core/objects/names.hpp"

namespace stalemate::api::kubernetes {
namespace {

using Requirement = Selector::Requirement;

class SelectorParser {
 public:
  explicit SelectorParser(std::string_view text) : whole_(text), rest_(text) {}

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
    if (rest_.front() == '<' || rest_.front() == '>') {
      not_modelled(fmt::format(R"(the operator {} in the selector "{}")", rest_.front(), whole_),
                   400);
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

/// `value` is null if the key is absent.
bool is_met(const Requirement& requirement, const std::string* value) {
  const bool found = value != nullptr && (requirement.values.empty() ||
                                          std::ranges::count(requirement.values, *value) > 0);
  return found != requirement.negated;
}

}  // namespace

Selector::Selector(std::string_view labels, std::string_view fields)
    : labels_(SelectorParser(labels).requirements()),
      fields_(SelectorParser(fields).requirements()) {
  for (const Requirement& label : labels_) {
    if (std::ranges::all_of(label.values, core::is_label_value)) continue;
    malformed(fmt::format(R"(unable to parse the selector "{}": {} has a value that no label can)",
                          labels, label.key));
  }
  for (const Requirement& field : fields_) {
    if (field.key != "metadata.name" && field.key != "metadata.namespace") {
      not_modelled("selecting by any field but metadata.name and metadata.namespace", 400,
                   "field label not supported: " + field.key);
    }
    if (field.values.size() != 1) malformed("a field selector takes only = and !=");
  }
}

bool Selector::matches(const core::Object& object) const {
  const auto label_met = [&](const Requirement& requirement) {
    const auto found = object.labels.find(requirement.key);
    return is_met(requirement, found == object.labels.end() ? nullptr : &found->second);
  };
  const auto field_met = [&](const Requirement& requirement) {
    return is_met(requirement, requirement.key == "metadata.name" ? &object.name() : &object.ns());
  };
  return std::ranges::all_of(labels_, label_met) && std::ranges::all_of(fields_, field_met);
}

}  // namespace stalemate::api::kubernetes
