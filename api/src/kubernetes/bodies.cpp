#include "kubernetes/bodies.hpp"

#include <set>

#include <fmt/format.h>

#include "kubernetes/refusal.hpp"
#include "stalemate/core/manifests/protobuf.hpp"
#include "stalemate/sim/plan/input_error.hpp"
#include "stalemate/sim/plan/yaml_to_json.hpp"

namespace stalemate::api::kubernetes {
namespace {

/// Listens to nlohmann's parser, which keeps only the last value of a key.
class RepeatedKeyFinder : public Json::json_sax_t {
 public:
  std::vector<std::string> found;

  bool null() override { return end_value(); }
  bool boolean(bool /*value*/) override { return end_value(); }
  bool number_integer(number_integer_t /*value*/) override { return end_value(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return end_value(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override {
    return end_value();
  }
  bool string(string_t& /*value*/) override { return end_value(); }
  bool binary(binary_t& /*value*/) override { return end_value(); }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool start_array(std::size_t /*size*/) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                   const Json::exception& /*why*/) override {
    return false;
  }

  bool key(string_t& name) override {
    constexpr std::size_t most_found = 100;
    levels_.back().key = name;
    if (!levels_.back().keys.insert(name).second) found.push_back(path());
    return found.size() < most_found;
  }

 private:
  struct Level {
    /// Empty in a list.
    std::set<std::string> keys;
    std::string key;
    std::size_t index = 0;
  };

  bool open() {
    levels_.emplace_back();
    return true;
  }
  bool close() {
    levels_.pop_back();
    return end_value();
  }
  bool end_value() {
    if (!levels_.empty()) ++levels_.back().index;
    return true;
  }
  std::string path() const {
    std::string text;
    for (const Level& level : levels_) {
      text += level.keys.empty() ? fmt::format("[{}]", level.index)
                                 : fmt::format("{}{:.200}", text.empty() ? "" : ".", level.key);
    }
    return text;
  }

  std::vector<Level> levels_;
};

Body body_in_its_form(const Request& request) {
  const std::string_view type = media_type_of(request);
  if (type.empty() || type == "application/json") return json_body(request.body);
  if (type == "application/yaml") return yaml_body(request.body);
  if (type == manifest::protobuf_media_type) {
    Body body{manifest::from_protobuf(request.body)};
    body.text = to_text(body.json);
    return body;
  }
  if (type == "application/cbor") not_modelled(std::string(type), 415, "send application/json");
  throw Refusal(415, fmt::format(R"(the body has the unknown type "{}"; send application/json, )"
                                 "application/yaml or application/vnd.kubernetes.protobuf",
                                 type));
}

}  // namespace

std::string_view media_type_of(const Request& request) {
  const std::string_view type = request.header("content-type");
  return type.substr(0, type.find_first_of("; "));
}

Body json_body(std::string_view text) {
  Result<Json> json = parse_json(text);
  if (!json) malformed(json.error().message);
  RepeatedKeyFinder finder;
  Json::sax_parse(text, &finder);
  return {std::move(*json), std::string(text), std::move(finder.found)};
}

Body yaml_body(std::string_view text) try {
  // Go's clients send JSON under this type, and JSON may nest deeper than our YAML may.
  return json_body(parse_json(text) ? std::string(text) : sim::yaml_to_json(text));
} catch (const sim::InputError& error) {
  malformed(error.in_file("the body").what());
}

Body object_body_of(const Request& request) {
  Body body = body_in_its_form(request);
  if (!body.json.is_object()) malformed("the body must be an object");
  return body;
}

}  // namespace stalemate::api::kubernetes
