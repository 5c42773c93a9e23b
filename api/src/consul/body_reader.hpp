#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "http/json.hpp"
#include "stalemate/records/details.hpp"
#include "stalemate/runtime/time.hpp"

namespace stalemate::api::consul {

/// Reads one JSON object as Go reads it into a struct: names ignore case, and what is absent or
/// null has its type's zero. Each field can be taken once. Whatever does not fit throws a Refusal.
class BodyReader {
 public:
  static BodyReader of_body(std::string_view text);
  /// `place` is its path in the body, for messages.
  BodyReader(Json object, std::string place);

  /// Lets a field be spelt as in a configuration file too.
  void alias(std::string_view other, std::string_view name);

  std::string text(std::string_view name);
  int integer(std::string_view name);
  bool flag(std::string_view name);
  /// Text, or a number of nanoseconds.
  Duration duration(std::string_view name);
  std::vector<std::string> texts(std::string_view name);
  core::TextPairs labels(std::string_view name);
  std::optional<BodyReader> object(std::string_view name);
  std::vector<BodyReader> objects(std::string_view name);
  std::map<std::string, BodyReader> objects_by_key(std::string_view name);
  /// Null if it is absent.
  Json take(std::string_view name);

  /// Whether every field that is left has its zero.
  bool is_blank() const;
  /// For fields that a client may echo, and that Consul gives no meaning in a request.
  void ignore(std::initializer_list<std::string_view> names);
  /// For fields that Consul knows and this server does not model. Clients send their zeros.
  void refuse(std::initializer_list<std::string_view> names, std::string_view reason);
  /// Refuses any field that has not been taken.
  void finish() const;

 private:
  Json take(std::string_view name, Json::value_t type, std::string_view type_name);
  std::string place_of(std::string_view name) const;

  /// By folded name, each with its own spelling.
  std::map<std::string, std::pair<std::string, Json>> fields_;
  std::string place_;
};

/// Takes the fields that a service has both in the catalog and at an agent.
core::InstanceDetails take_instance_details(BodyReader& service);

}  // namespace stalemate::api::consul
