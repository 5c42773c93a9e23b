#include "general_checks/field_reader.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <re2/re2.h>

#include "stalemate/runtime/hash.hpp"

namespace stalemate::program {
namespace {

using Json = FieldReader::Json;

constexpr std::size_t shortest_masked = 6;

void replace_all(std::string& text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos;
       at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
}

/// By a field's path.
bool is_left_out(const std::string& path) {
  static const RE2 left_out(
      // The snapshot has these in another form.
      R"(apiVersion|kind|metadata\.(name|namespace|generateName|uid))"
      // The server hands these out in the order of its requests.
      R"(|metadata\.(generation|managedFields|creationTimestamp|deletionGracePeriodSeconds|selfLink))"
      R"(|.*\.(resourceVersion|nodePort|healthCheckNodePort))"
      // These are for people, or are records of the past.
      R"(|status(\..*)?\.(message|reason|collisionCount|errorMessage|(last|previous)[A-Z]\w*|conditions\[[^]]*\]\.(observedGeneration|type)))"
      R"(|metadata\.annotations\.(deployment|endpoints)\.kubernetes\.io/(revision|last-change).*)");
  return RE2::FullMatch(path, left_out);
}

std::string text_at(const Json& manifest, const char* pointer) {
  const Json::json_pointer at(pointer);
  return manifest.contains(at) && manifest[at].is_string() ? manifest[at].get<std::string>() : "";
}

std::string text_of(const Json& scalar) {
  return scalar.is_string() ? scalar.get<std::string>() : scalar.dump();
}

/// Empty unless the item has a field that tells it from its neighbours.
std::string name_of_item(const Json& item, const std::string& path) {
  const std::array keys{path.ends_with("conditions") ? "type" : "name", "type", "key"};
  const auto* const key =
      std::ranges::find_if(keys, [&](const char* one) { return item.contains(one); });
  return key != keys.end() ? text_of(item[*key]) : "";
}

}  // namespace

void FieldReader::note_live_object(const Json& manifest) {
  for (const char* pointer : {"/metadata/uid", "/status/podIP", "/spec/clusterIP"})
    live_.insert(text_at(manifest, pointer));
  if (std::string stem = text_at(manifest, "/metadata/generateName"); !stem.empty())
    generated_[text_at(manifest, "/metadata/name")] = std::move(stem);

  const Json::json_pointer hash_label("/spec/template/metadata/labels/pod-template-hash");
  const std::string kind = text_at(manifest, "/kind");
  if (kind != "ControllerRevision" && (kind != "ReplicaSet" || !manifest.contains(hash_label)))
    return;
  Json content = manifest;
  content[hash_label] = nullptr;
  const std::string name = text_at(manifest, "/metadata/name");
  const std::string hash = name.substr(name.rfind('-') + 1);
  if (hash.size() >= shortest_masked) {
    revision_hashes_[hash] = fmt::format(
        "<{:04x}>", hash_text(content["data"].dump() + content["spec"]["template"].dump()) >> 48U);
  }
}

std::string FieldReader::mask(std::string text) const {
  static const RE2 time(R"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?( ?(Z|[-+]\d\d:?\d\d))?)");
  static const RE2 allocated(
      R"(\b([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|10(?:\.\d{1,3}){3})\b)");

  if (text.size() < shortest_masked) return text;
  RE2::GlobalReplace(&text, time, std::string(masked_time));
  for (std::string found; RE2::PartialMatch(text, allocated, &found);) {
    RE2::Replace(&text, allocated,
                 fmt::format("<{}{}>", live_.contains(found) ? "" : "unused ",
                             found.find('.') == std::string::npos ? "UID" : "address"));
  }
  for (const auto& [name, stem] : generated_) replace_all(text, name, stem + "*");
  for (const auto& [hash, stable] : revision_hashes_) replace_all(text, hash, stable);
  return text;
}

Fields FieldReader::read(const Json& manifest) const {
  Fields fields;
  flatten(manifest, "", fields);
  // A Job that fails also counts the pods that it had running at that moment.
  if (text_at(manifest, "/kind") == "Job" && fields.contains("status.conditions[Failed].status"))
    fields.erase("status.failed");
  const auto observed = fields.find("status.observedGeneration");
  if (observed != fields.end()) {
    const Json generation = manifest.value(Json::json_pointer("/metadata/generation"), Json());
    observed->second = observed->second == generation.dump() ? "<the latest>" : "<not the latest>";
  }
  return fields;
}

void FieldReader::flatten(const Json& value, const std::string& path, Fields& fields) const {
  if (value.is_null() || is_left_out(path)) return;
  if (value.is_object()) {
    for (const auto& [key, member] : value.items())
      flatten(member, path.empty() ? key : path + "." + mask(key), fields);
  } else if (value.is_array()) {
    flatten_list(value, path, fields);
  } else {
    fields[path] = mask(text_of(value));
  }
}

void FieldReader::flatten_list(const Json& list, const std::string& path, Fields& fields) const {
  std::vector<std::pair<std::string, Fields>> items;
  for (const Json& item : list) {
    if (!item.is_object()) {
      items.emplace_back(mask(text_of(item)), Fields{{"", "listed"}});
      continue;
    }
    // Many controllers add a condition only when it first becomes true.
    if (path.ends_with("conditions") && item.value("status", Json()) == "False") continue;
    const std::string name = mask(name_of_item(item, path));
    const std::string prefix = fmt::format("{}[{}]", path, name);
    Fields own;
    flatten(item, prefix, own);
    Fields& inner = items.emplace_back(name, Fields()).second;
    for (auto& [whole, value] : own) inner[whole.substr(prefix.size())] = std::move(value);
  }
  std::ranges::sort(items);
  std::map<std::string, int> uses;
  for (const auto& [name, inner] : items) {
    const int nth = ++uses[name];
    const std::string label = name.empty() || nth > 1 ? fmt::format("{}#{}", name, nth) : name;
    for (const auto& [rest, value] : inner)
      fields[fmt::format("{}[{}]{}", path, label, rest)] = value;
  }
}

}  // namespace stalemate::program
