#include "consul/body_reader.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "consul/refusal.hpp"
#include "consul/words.hpp"

namespace stalemate::api::consul {
namespace {

Refusal undecodable(const std::string& reason) {
  return {400, "Request decode failed: " + reason};
}

Refusal wrong_type(const std::string& place, std::string_view wanted, const Json& found) {
  return undecodable(
      fmt::format("{} must be {}, and is a JSON {}", place, wanted, found.type_name()));
}

bool is_zero(const Json& value) {
  if (value.is_array()) return value.empty();
  if (value.is_object()) return std::all_of(value.begin(), value.end(), is_zero);
  return value.is_null() || value == "" || value == 0 || value == false;
}

std::string text_in(const Json& value, const std::string& place) {
  if (value.is_null()) return "";
  if (!value.is_string()) throw wrong_type(place, "a string", value);
  return value.get<std::string>();
}

}  // namespace

BodyReader BodyReader::of_body(std::string_view text) {
  if (text.empty()) throw undecodable("EOF");
  Result<Json> parsed = parse_json(text);
  if (!parsed) throw undecodable(parsed.error().message);
  return {std::move(*parsed), ""};
}

BodyReader::BodyReader(Json object, std::string place) : place_(std::move(place)) {
  if (object.is_null()) return;
  if (!object.is_object())
    throw wrong_type(place_.empty() ? "the body" : place_, "an object", object);
  for (auto& [name, value] : object.get_ref<Json::object_t&>()) {
    fields_[core::fold_case(name)] = {name, std::move(value)};
  }
}

std::string BodyReader::place_of(std::string_view name) const {
  return fmt::format("{}{}{}", place_, place_.empty() ? "" : ".", name);
}

void BodyReader::alias(std::string_view other, std::string_view name) {
  if (auto field = fields_.extract(core::fold_case(other))) {
    fields_.try_emplace(core::fold_case(name), std::move(field.mapped()));
  }
}

Json BodyReader::take(std::string_view name) {
  auto field = fields_.extract(core::fold_case(name));
  return field ? std::move(field.mapped().second) : Json();
}

Json BodyReader::take(std::string_view name, Json::value_t type, std::string_view type_name) {
  Json value = take(name);
  if (value.is_null()) value = Json(type);
  if (value.type() != type) throw wrong_type(place_of(name), type_name, value);
  return value;
}

std::string BodyReader::text(std::string_view name) {
  return text_in(take(name), place_of(name));
}

int BodyReader::integer(std::string_view name) {
  const Json value = take(name);
  if (value.is_null()) return 0;
  if (!value.is_number_integer()) throw wrong_type(place_of(name), "a whole number", value);
  const auto number = value.get<double>();
  if (number < std::numeric_limits<int>::min() || number > std::numeric_limits<int>::max()) {
    throw undecodable(place_of(name) + " does not fit in 32 bits");
  }
  return value.get<int>();
}

bool BodyReader::flag(std::string_view name) {
  return take(name, Json::value_t::boolean, "true or false").get<bool>();
}

Duration BodyReader::duration(std::string_view name) {
  const Json value = take(name);
  if (value.is_null()) return 0s;
  if (value.is_number()) return from_nanoseconds(value.get<double>());
  const std::string written = text_in(value, place_of(name));
  const std::optional<Duration> parsed = parse_duration(written);
  if (!parsed) throw undecodable(fmt::format("{}: invalid duration {}", place_of(name), written));
  return *parsed;
}

std::vector<std::string> BodyReader::texts(std::string_view name) {
  std::vector<std::string> items;
  for (const Json& item : take(name, Json::value_t::array, "a list")) {
    items.push_back(text_in(item, "each of " + place_of(name)));
  }
  return items;
}

core::TextPairs BodyReader::labels(std::string_view name) {
  const Json object = take(name, Json::value_t::object, "an object");
  core::TextPairs pairs;
  for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
    pairs[key] = text_in(value, place_of(name) + "." + key);
  }
  return pairs;
}

std::optional<BodyReader> BodyReader::object(std::string_view name) {
  Json value = take(name);
  if (value.is_null()) return std::nullopt;
  return BodyReader(std::move(value), place_of(name));
}

std::vector<BodyReader> BodyReader::objects(std::string_view name) {
  std::vector<BodyReader> items;
  for (Json& item : take(name, Json::value_t::array, "a list")) {
    items.emplace_back(std::move(item), fmt::format("{}[{}]", place_of(name), items.size()));
  }
  return items;
}

std::map<std::string, BodyReader> BodyReader::objects_by_key(std::string_view name) {
  Json object = take(name, Json::value_t::object, "an object");
  std::map<std::string, BodyReader> items;
  for (auto& [key, value] : object.get_ref<Json::object_t&>()) {
    items.try_emplace(key, std::move(value), place_of(name) + "." + key);
  }
  return items;
}

bool BodyReader::is_blank() const {
  return std::ranges::all_of(fields_,
                             [](const auto& field) { return is_zero(field.second.second); });
}

void BodyReader::ignore(std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) take(name);
}

void BodyReader::refuse(std::initializer_list<std::string_view> names, std::string_view reason) {
  for (const std::string_view name : names) {
    if (!is_zero(take(name))) throw not_modelled(fmt::format("{} ({})", place_of(name), reason));
  }
}

void BodyReader::finish() const {
  if (fields_.empty()) return;
  throw unknown_name(400, fmt::format("Request decode failed: json: unknown field \"{}\"",
                                      fields_.begin()->second.first));
}

core::InstanceDetails take_instance_details(BodyReader& service) {
  service.refuse({"Kind", "Proxy", "Connect"}, "the service mesh");
  service.refuse({"Namespace"}, "namespaces");
  core::InstanceDetails details{.address = service.text("Address"),
                                .meta = service.labels("Meta"),
                                .tag_override = service.flag("EnableTagOverride")};
  for (auto& [tag, endpoint] : service.objects_by_key("TaggedAddresses")) {
    details.tagged_addresses[tag] = {endpoint.text("Address"), endpoint.integer("Port")};
    endpoint.finish();
  }
  if (std::optional<BodyReader> weights = service.object("Weights")) {
    details.weights = {weights->integer("Passing"), weights->integer("Warning")};
    weights->finish();
  }
  return details;
}

}  // namespace stalemate::api::consul
