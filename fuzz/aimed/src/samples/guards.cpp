#include "samples/guards.hpp"

#include <algorithm>
#include <cctype>

#include <re2/re2.h>

namespace stalemate::aimed {
namespace {

bool is_within(const std::string& path, const std::string& outer) {
  return outer.empty() || path == outer || path.starts_with(outer + ".");
}

bool lists(const Json& rule, const char* key, std::string_view wanted) {
  return std::ranges::any_of(rule.value(key, Json::array()), [&](const Json& item) {
    return item == wanted || item == "*" || item == "*/*";
  });
}

}  // namespace

// By convention, `type: S3` goes with a field `s3`, and a webhook sees to it that the two agree.
void Guards::guard_unions(const Json& properties, const std::string& path) {
  const auto folded = [](std::string text) {
    std::ranges::transform(text, text.begin(),
                           [](unsigned char letter) { return std::tolower(letter); });
    return text;
  };
  const std::string stem = path.empty() ? "" : path + ".";
  for (const auto& [name, property] : properties.items()) {
    for (const Json& choice : property.value("enum", Json::array())) {
      for (const auto& [other, its_schema] : properties.items()) {
        if (!choice.is_string() || choice == "") continue;
        const bool is_member = its_schema.value("type", "") == "object"
                                   ? folded(other).starts_with(folded(choice))
                                   : folded(other) == folded(choice);
        if (!is_member) continue;
        guarded_.insert(stem + name);
        union_members_.insert(stem + other);
      }
    }
  }
}

void Guards::read(const Json& schema, const std::string& path) {
  // A name that a bracket follows is a function, such as size().
  static const RE2 reference(R"(\b(?:self|oldSelf)((?:\.\??\w+)*)(\(?))");
  static const RE2 says_immutable(
      R"((?i)immutable|(can ?not|may not|must not) be (changed|updated|modified))");
  if (!schema.is_object()) return;
  const bool is_leaf = !schema.contains("properties");
  if (is_leaf && !path.empty() &&
      RE2::PartialMatch(schema.value("description", ""), says_immutable))
    guarded_.insert(path);
  for (const Json& validation : schema.value("x-kubernetes-validations", Json::array())) {
    const std::string rule = validation.value("rule", "");
    re2::StringPiece rest(rule);
    for (std::string fields, bracket; RE2::FindAndConsume(&rest, reference, &fields, &bracket);) {
      std::erase(fields, '?');
      if (!bracket.empty() && !fields.empty()) fields.erase(fields.rfind('.'));
      guarded_.insert(path.empty() && !fields.empty() ? fields.substr(1) : path + fields);
    }
  }
  for (const char* inner : {"items", "additionalProperties"}) {
    if (schema.contains(inner)) read(schema[inner], path);
  }
  if (is_leaf) return;
  guard_unions(schema["properties"], path);
  for (const auto& [name, property] : schema["properties"].items())
    read(property, path.empty() ? name : path + "." + name);
}

bool Guards::covers(const std::string& path) const {
  return std::ranges::any_of(guarded_,
                             [&](const std::string& outer) { return is_within(path, outer); });
}

bool Guards::covers_part_of(const std::string& path) const {
  return union_members_.contains(path) ||
         std::ranges::any_of(guarded_,
                             [&](const std::string& inner) { return is_within(inner, path); });
}

bool has_webhook(const std::vector<Json>& installed, std::string_view group,
                 std::string_view plural) {
  for (const Json& object : installed) {
    if (!object.value("kind", "").ends_with("WebhookConfiguration")) continue;
    for (const Json& webhook : object.value("webhooks", Json::array())) {
      for (const Json& rule : webhook.value("rules", Json::array())) {
        if (lists(rule, "apiGroups", group) && lists(rule, "resources", plural) &&
            lists(rule, "operations", "UPDATE"))
          return true;
      }
    }
  }
  return false;
}

}  // namespace stalemate::aimed
