#include "definitions/defined_kind.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include <fmt/format.h>

#include "stalemate/core/objects/names.hpp"

namespace stalemate::core {
namespace {

using manifest::Json;

/// Each version has a copy of the kind, which lists all the versions.
constexpr std::size_t most_versions = 100;

std::string in_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

void check_word(const std::string& path, std::string_view word, FieldErrors& errors) {
  if (word.empty()) return errors.required(path);
  if (!is_dns_label(word) || std::isdigit(static_cast<unsigned char>(word.front())) != 0)
    errors.invalid(
        path, word,
        "must be a DNS-1035 label: lower case letters, digits and '-', with a letter first");
}

std::vector<std::string> read_words(const Json& names, const char* key, FieldErrors& errors) {
  auto words = names.value(key, std::vector<std::string>());
  for (std::size_t i = 0; i < words.size(); ++i)
    check_word(item_path(std::string("spec.names.") + key, i), words[i], errors);
  return words;
}

void read_names(const Json& names, Kind& kind, FieldErrors& errors) {
  const std::string_view name = text_in(member_of(names, "kind"));
  kind.plural = text_in(member_of(names, "plural"));
  kind.singular_name = text_in(member_of(names, "singular"));
  kind.list_name = text_in(member_of(names, "listKind"));
  kind.short_names = read_words(names, "shortNames", errors);
  kind.categories = read_words(names, "categories", errors);
  check_word("spec.names.plural", kind.plural, errors);
  check_word("spec.names.singular", kind.singular_name, errors);
  check_word("spec.names.kind", in_lower_case(name), errors);
  check_word("spec.names.listKind", in_lower_case(kind.list_name), errors);
  if (!name.empty() && name == kind.list_name)
    errors.invalid("spec.names.listKind", name, "kind and listKind may not be the same");
  if (errors.empty()) kind.name = name;
}

void check_conversion(const Json& conversion, FieldErrors& errors) {
  const Json& strategy = member_of(conversion, "strategy");
  const Json& webhook = member_of(conversion, "webhook");
  errors.check_choice("spec.conversion.strategy", strategy, {"None", "Webhook"});
  if (strategy != "Webhook") {
    if (!webhook.empty())
      errors.forbidden("spec.conversion.webhookClientConfig", "the strategy is not Webhook");
    return;
  }
  const Json& client = member_of(webhook, "clientConfig");
  if (client.contains("url") == client.contains("service"))
    errors.required("spec.conversion.webhookClientConfig",
                    "exactly one of url or service is required");
  if (member_of(webhook, "conversionReviewVersions").empty())
    errors.required("spec.conversion.conversionReviewVersions");
}

/// The place of the version that is stored.
std::size_t check_versions(const Json& versions, FieldErrors& errors) {
  if (versions.size() > most_versions) {
    errors.too_many("spec.versions", most_versions);
    return 0;
  }
  std::set<std::string_view> names;
  std::vector<std::size_t> stored;
  for (std::size_t i = 0; i < versions.size(); ++i) {
    const std::string path = item_path("spec.versions", i);
    const std::string_view name = text_in(member_of(versions[i], "name"));
    check_word(path + ".name", name, errors);
    if (!names.insert(name).second)
      errors.invalid("spec.versions", name, "must contain unique version names");
    if (member_of(versions[i], "storage") == true) stored.push_back(i);
    if (versions[i].contains("deprecationWarning") && !versions[i].contains("deprecated"))
      errors.invalid(path + ".deprecationWarning", versions[i]["deprecationWarning"],
                     "can only be set for deprecated versions");
  }
  if (stored.size() == 1) return stored.front();
  errors.invalid("spec.versions", stored.size(),
                 "must have exactly one version marked as storage version");
  errors.invalid("status.storedVersions", Json::array(), "must have the one storage version");
  return 0;
}

std::string deprecation_of(const Json& version, const Kind& kind) {
  if (!version.contains("deprecated")) return {};
  return version.value("deprecationWarning", fmt::format("{} {} is deprecated",
                                                         kind.api_version(text_in(version["name"])),
                                                         kind.manifest_kind()));
}

}  // namespace

void default_definition(Json& spec) {
  Json& names = spec["names"];
  const std::string kind(text_in(member_of(names, "kind")));
  if (!kind.empty())
    manifest::fill_in(names, {{"singular", in_lower_case(kind)}, {"listKind", kind + "List"}});
  spec.emplace("conversion", Json{{"strategy", "None"}});
  if (manifest::member_at(spec, "conversion.webhook.clientConfig.service").is_object())
    spec["conversion"]["webhook"]["clientConfig"]["service"].emplace("port", 443);
}

Kind read_defined_kind(const Json& spec, FieldErrors& errors) {
  Kind kind{.namespaced = member_of(spec, "scope") == "Namespaced",
            .has_generation = true,
            .group = std::string(text_in(member_of(spec, "group"))),
            .versions = {},
            .put_needs_version = true,
            .is_defined = true};
  if (kind.group.empty()) {
    errors.required("spec.group");
  } else if (!is_dns_subdomain(kind.group) || kind.group.find('.') == std::string::npos) {
    errors.invalid("spec.group", kind.group, "should be a domain with at least one dot");
  }
  if (text_in(member_of(spec, "scope")).empty()) {
    errors.required("spec.scope");
  } else {
    errors.check_choice("spec.scope", spec["scope"], {"Cluster", "Namespaced"});
  }
  read_names(member_of(spec, "names"), kind, errors);
  if (spec.contains("preserveUnknownFields"))
    errors.invalid("spec.preserveUnknownFields", true,
                   "cannot be set to true: use x-kubernetes-preserve-unknown-fields");
  check_conversion(member_of(spec, "conversion"), errors);
  const Json& versions = member_of(spec, "versions");
  const std::size_t stored = check_versions(versions, errors);
  if (!errors.empty()) return kind;

  std::vector<Kind> each(versions.size(), kind);
  std::vector<std::size_t> served;
  for (std::size_t i = 0; i < versions.size() && errors.empty(); ++i) {
    read_version_rules(versions, i, each[i], errors);
    each[i].deprecation_warning = deprecation_of(versions[i], kind);
    if (member_of(versions[i], "served") == true) served.push_back(i);
  }
  const auto name_of = [&](std::size_t index) { return text_in(versions[index]["name"]); };
  std::ranges::sort(served, is_preferred_version, name_of);

  kind = each[stored];
  for (const std::size_t index : served) kind.versions.emplace_back(name_of(index));
  for (const std::size_t index : served) {
    each[index].versions = kind.versions;
    kind.variants.push_back(std::make_shared<const Kind>(std::move(each[index])));
  }
  kind.is_served = !served.empty();
  if (!kind.is_served) kind.versions.emplace_back(name_of(stored));
  return kind;
}

}  // namespace stalemate::core
