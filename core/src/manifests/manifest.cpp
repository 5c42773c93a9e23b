#include "stalemate/core/manifests/manifest.hpp"

#include <fmt/format.h>

#include "manifests/content.hpp"
#include "manifests/metadata.hpp"
#include "stalemate/core/manifests/schema_node.hpp"
#include "stalemate/core/manifests/syntax.hpp"

namespace stalemate::core::manifest {
namespace {

void check_type(Document& document, const Target& target) {
  const std::string kind(target.kind->manifest_kind());
  if (target.kind->is_defined && !(document.has("kind") && document.has("apiVersion")))
    malformed("a custom object must have its kind and its apiVersion");
  if (target.kind->is_defined && (!document.has("kind") || !document.has("apiVersion")))
    malformed("a custom object must have its kind and its apiVersion");
  const std::string sent_kind = document.take_text("kind", kind);
  const std::string sent_version = document.take_text("apiVersion", target.api_version);
  if (sent_kind != kind || sent_version != target.api_version) {
    malformed(fmt::format("the body is a {} of {}, and the path takes a {} of {}", sent_kind,
                          sent_version, kind, target.api_version));
  }
}

std::size_t bytes_in(const Json& json) {
  constexpr std::size_t overhead = 16;
  std::size_t bytes = overhead + text_in(json).size();
  if (!json.is_structured()) return bytes;
  for (auto item = json.begin(); item != json.end(); ++item)
    bytes += bytes_in(*item) + (json.is_object() ? item.key().size() : 0);
  return bytes;
}

/// An object may have been written in another version, or before its definition changed.
void show_by_current_schemas(Json& json, const Target& target) {
  const Schema& stored = target.kinds.find(target.kind->name)->schema;
  Json metadata = std::exchange(json["metadata"], Json::object());
  prune_and_default(json, *stored.root());
  if (target.kind->schema.text() != stored.text())
    drop_unknown_fields(json, *target.kind->schema.root());
  json["metadata"] = std::move(metadata);
}

void rename_field(Json& json, const std::string& from, const std::string& to) {
  if (!json.contains(from)) return;
  json[to] = std::move(json[from]);
  json.erase(from);
}

/// Replaces the verbatim field with its text: from `body` if there is one, and else the stored text
/// if the value is still the same.
void spell_out(const Codec& codec, Document& document, std::string_view body,
               const Object* stored) {
  const char* const field = codec.verbatim_field;
  const Json value = document.take(field);
  if (value.is_null()) invalid(std::string(field) + ": Required value");
  std::string text;
  if (!body.empty()) {
    text = escape_as_go(nlohmann::ordered_json::parse(body)[field].dump());
  } else if (stored != nullptr && Json::parse(codec.verbatim_text(*stored)) == value) {
    text = codec.verbatim_text(*stored);
  } else {
    text = escape_as_go(dump(value));
  }
  document.left()[field] = std::move(text);
}

/// A built-in kind lets a write of the status change most of the metadata too, and a custom kind
/// does not.
void keep_all_but_status(Json& json, const Json& before, const Kind& kind) {
  json["spec"] = before.value("spec", Json());
  if (!member_of(json, "metadata").is_object()) return;
  const auto keep = [&](const char* key) {
    json["metadata"][key] = member_of(before["metadata"], key);
  };
  if (kind.is_defined || kind.name == "Deployment") keep("labels");
  if (kind.is_defined || kind.name == "Pod") keep("ownerReferences");
  if (!kind.is_defined) return;
  keep("annotations");
  keep("finalizers");
}

Result<Object> rewritten(const Target& target, const Edit& edit, const std::string& text,
                         const Object& stored) try {
  const bool scales = target.subresource == "scale";
  Json json = scales ? scale_of(stored, target) : encode(stored, target);
  const Json before = json;
  if (const Status edited = edit(json); !edited) return edited.error();
  // What a controller stored need not be in the form that decoding would give it.
  if (json == before && text.empty()) return stored;
  // Decoding would take an empty list for an absent one, which keeps the record.
  if (member_at(json, "metadata.managedFields") == Json::array() && !target.kind->is_defined)
    json["metadata"]["managedFields"].push_back(Json::object());
  const Version version = version_from(text_in(member_at(json, "metadata.resourceVersion")));
  if (version != 0 && version != stored.version)
    return Error{Code::conflict, stored.key.text() + " has been modified"};
  if (target.kind->put_needs_version && !scales && version == 0)
    invalid("metadata.resourceVersion: Invalid value: 0: must be specified for an update");
  if (scales) return decode(with_scale(stored, target, std::move(json)), {}, target, &stored);
  if (target.subresource == "finalize")
    return with_spec_finalizers(decode(json, text, target, &stored), json);
  if (target.subresource == "status" && json.is_object())
    keep_all_but_status(json, before, *target.kind);
  return decode(std::move(json), text, target, &stored);
} catch (const WrongType& wrong) {
  return text.empty() ? Error{Code::invalid, std::string("patch: Invalid value: ") + wrong.what()}
                      : wrong.error();
} catch (const Rejection& rejection) {
  return rejection.error();
}

}  // namespace

std::string_view group_of(std::string_view api_version) {
  const std::size_t slash = api_version.find('/');
  return slash == std::string_view::npos ? std::string_view() : api_version.substr(0, slash);
}

Json encode(const Object& object, const Target& target) {
  const Codec* codec = target.kind->codec;
  Json json = from_json_text(object.remainder);
  json["kind"] = target.kind->manifest_kind();
  json["apiVersion"] = target.api_version;
  encode_metadata(target.kinds, object, json["metadata"]);
  if (codec == nullptr) {
    encode_content(*target.kind, object, json);
    if (target.kind->is_defined) show_by_current_schemas(json, target);
    for (const auto& [shown, stored] : target.kind->renamed_fields)
      rename_field(json, stored, shown);
    if (!target.kind->view_of.empty()) normalise(json, *target.kind->schema.root());
    return json;
  }
  if (codec->encode != nullptr) codec->encode(object, json);
  if (codec->verbatim_field != nullptr)
    json[codec->verbatim_field] = Json::parse(codec->verbatim_text(object));
  return json;
}

std::string encode_text(const Object& object, const Target& target, bool with_type) {
  const Codec* codec = target.kind->codec;
  Json json = encode(object, target);
  if (!with_type) {
    json.erase("kind");
    json.erase("apiVersion");
  }
  if (codec == nullptr || codec->verbatim_field == nullptr) return dump(json);
  json.erase(codec->verbatim_field);
  std::string text = dump(json);
  text.pop_back();
  return fmt::format(R"({},"{}":{}}})", text, codec->verbatim_field, codec->verbatim_text(object));
}

Object decode(Json json, std::string_view text, const Target& target, const Object* stored) {
  Object object{.key = target.key(), .size = {bytes_in(json)}};
  if (stored != nullptr) object.managed_fields = stored->managed_fields;
  if (target.kind->is_defined) object.written_as.version = KindName(target.api_version);
  const Schema& schema = target.kind->schema;
  if (!schema.built_in_type().empty()) normalise(json, *schema.root());
  Document document(std::move(json), "");
  check_type(document, target);
  Json kept = decode_metadata(target.kinds, document.take_document("metadata"), object);
  const Codec* codec = target.kind->codec;
  if (codec == nullptr) {
    for (const auto& [shown, kept_as] : target.kind->renamed_fields)
      rename_field(document.left(), shown, kept_as);
    decode_content(*target.kind, document, object, stored);
  } else if (schema.empty()) {
    for (const std::string& field : unknown_fields(document.left(), *target.kind))
      document.left().erase(field);
  }
  put_if_set(document.left(), "metadata", std::move(kept));

  if (codec != nullptr) {
    if (codec->verbatim_field != nullptr) spell_out(*codec, document, text, stored);
    codec->decode(document, object, stored);
  }
  if (document.has("metadata") && document.left()["metadata"].empty()) document.take("metadata");
  object.remainder = to_json_text(document.left());
  if (!target.kind->view_of.empty() && target.kind->admit) {
    const Status valid = target.kind->admit(object, stored);
    if (!valid) throw Rejection(valid.error().code, valid.error().message);
  }
  return object;
}

void check_types(Json json, const Kind& kind) {
  if (!kind.schema.built_in_type().empty()) normalise(json, *kind.schema.root());
}

std::vector<std::string> unknown_fields(const Json& json, const Kind& kind) {
  std::vector<std::string> unknown;
  if (!json.is_object()) return unknown;
  if (const Schema::Node* root = kind.schema.root()) {
    Json pruned = json;
    return drop_unknown_fields(pruned, *root);
  }
  for (const auto& [key, value] : json.items()) {
    if (key == "metadata" && value.is_object()) {
      for (const auto& member : value.items()) {
        if (!is_metadata_field(member.key())) unknown.push_back("metadata." + member.key());
      }
    } else if (key != "kind" && key != "apiVersion" && key != "metadata") {
      if (kind.codec != nullptr && std::ranges::count(kind.codec->fields, key) == 0)
        unknown.push_back(key);
    }
  }
  return unknown;
}

void generate_name(Json& json, Process& process) {
  constexpr std::string_view letters = "bcdfghjklmnpqrstvwxz2456789";
  constexpr std::size_t longest_stem = 58;
  Document metadata(json["metadata"], "metadata");
  std::string name = metadata.take_text("generateName").substr(0, longest_stem);
  if (name.empty() || !metadata.take_text("name").empty()) return;
  std::uint64_t bits = process.ports().random("generated name", name);
  for (int i = 0; i < 5; ++i, bits /= letters.size()) name += letters[bits % letters.size()];
  json["metadata"]["name"] = name;
}

RewriteObject rewrite_with(const Target& target, Edit edit, std::string text) {
  const bool whole = !text.empty();
  return {.key = target.key(),
          .rewrite = std::bind_front(rewritten, target, std::move(edit), std::move(text)),
          .whole = whole,
          .of_status = target.subresource == "status"};
}

}  // namespace stalemate::core::manifest
