#include "kubernetes/presenter.hpp"

#include <map>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "kubernetes/refusal.hpp"
#include "kubernetes/tables/columns.hpp"

namespace stalemate::api::kubernetes {
namespace {

std::vector<std::string> trimmed_parts(std::string_view text, const char* separator) {
  std::vector<std::string> parts;
  boost::split(parts, text, boost::is_any_of(separator));
  for (std::string& part : parts) boost::trim(part);
  return parts;
}

}  // namespace

Presenter::Presenter(const Request& request, Target target, Process& process)
    : target_(std::move(target)),
      process_(process),
      object_in_row_(request.parameter("includeObject")) {
  const std::string_view header = request.header("accept");
  const auto accepts = [this](const std::string& range) { return accept(range); };
  if (!header.empty() && std::ranges::none_of(trimmed_parts(header, ","), accepts))
    not_modelled(std::string(header), 406, "accept application/json");
  if (object_in_row_.empty()) object_in_row_ = "Metadata";
  if (form_ == Form::table && object_in_row_ != "Metadata" && object_in_row_ != "Object" &&
      object_in_row_ != "None")
    malformed("includeObject must be Metadata, Object or None");
}

bool Presenter::accept(std::string_view media_range) {
  static const std::map<std::string, Form> forms{{"PartialObjectMetadata", Form::metadata},
                                                 {"PartialObjectMetadataList", Form::metadata_list},
                                                 {"Table", Form::table}};
  const std::vector<std::string> parts = trimmed_parts(media_range, ";");
  if (parts[0] != "application/json" && parts[0] != "application/*" && parts[0] != "*/*")
    return false;
  std::map<std::string, std::string> parameters;
  for (const std::string& part : parts) {
    if (const std::size_t equals = part.find('='); equals != std::string::npos)
      parameters[part.substr(0, equals)] = part.substr(equals + 1);
  }
  if (!parameters.contains("as")) return true;
  const auto form = forms.find(parameters["as"]);
  meta_version_ = parameters["g"] + "/" + parameters["v"];
  if (form == forms.end() || target_.subresource == "scale" ||
      (meta_version_ != "meta.k8s.io/v1" && meta_version_ != "meta.k8s.io/v1beta1"))
    return false;
  form_ = form->second;
  return true;
}

Json Presenter::metadata_only(Json metadata) const {
  return {{"kind", "PartialObjectMetadata"},
          {"apiVersion", meta_version_},
          {"metadata", std::move(metadata)}};
}

Json Presenter::table(const std::vector<const core::Object*>& objects, const Json& metadata) const {
  const std::vector<Column> columns = columns_of(*target_.kind);
  Json table{{"kind", "Table"},
             {"apiVersion", meta_version_},
             {"metadata", metadata},
             {"rows", Json::array()}};
  for (const Column& column : columns) table["columnDefinitions"].push_back(column.definition());
  const WallTime now = process_.wall_time();
  for (const core::Object* object : objects) {
    Json json = encode(*object, target_);
    Json row;
    for (const Column& column : columns) row["cells"].push_back(column.cell({json, now}));
    if (object_in_row_ == "Metadata") row["object"] = metadata_only(std::move(json["metadata"]));
    if (object_in_row_ == "Object") row["object"] = std::move(json);
    table["rows"].push_back(std::move(row));
  }
  return table;
}

std::string Presenter::object(const core::Object& object) const {
  if (target_.subresource == "scale") return to_text(scale_of(object, target_));
  if (form_ == Form::whole) return encode_text(object, target_);
  if (form_ == Form::metadata_list)
    throw Refusal(406, "you requested PartialObjectMetadataList, but the answer is not a list");
  if (form_ == Form::metadata) return to_text(metadata_only(encode(object, target_)["metadata"]));
  return to_text(table({&object}, {{"resourceVersion", std::to_string(object.version)}}));
}

std::string Presenter::list(const std::vector<core::ObjectPtr>& items, Json metadata) const {
  if (target_.kind->is_defined && is_plain()) metadata.emplace("continue", "");
  if (form_ == Form::metadata)
    throw Refusal(406, "you requested PartialObjectMetadata, but the answer is a list");
  if (form_ == Form::table) {
    std::vector<const core::Object*> objects;
    objects.reserve(items.size());
    for (const core::ObjectPtr& item : items) objects.push_back(item.get());
    return to_text(table(objects, metadata));
  }
  std::string text =
      fmt::format(R"({{"kind":"{}","apiVersion":"{}","metadata":{},"items":[)",
                  is_plain() ? target_.kind->list_kind() : "PartialObjectMetadataList",
                  is_plain() ? target_.api_version : meta_version_, to_text(metadata));
  for (const core::ObjectPtr& item : items) {
    if (item != items.front()) text += ',';
    text += is_plain() ? encode_text(*item, target_, target_.kind->schema.built_in_type().empty())
                       : to_text(metadata_only(encode(*item, target_)["metadata"]));
  }
  return text + "]}";
}

std::string Presenter::bookmark(const Json& metadata) const {
  if (form_ == Form::table) return to_text(table({}, metadata));
  if (!is_plain()) return to_text(metadata_only(metadata));
  return to_text(Json{{"kind", target_.kind->manifest_kind()},
                      {"apiVersion", target_.api_version},
                      {"metadata", metadata}});
}

}  // namespace stalemate::api::kubernetes
