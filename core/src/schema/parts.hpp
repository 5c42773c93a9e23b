// What the files of the schema engine share.
#pragma once

#include <re2/re2.h>

#include "stalemate/core/manifests/schema_node.hpp"

namespace stalemate::core {

struct ValueRules {
  struct Range {
    std::optional<std::int64_t> least;
    std::optional<std::int64_t> most;
  };

  manifest::Json choices;
  std::vector<std::string> required;
  std::optional<double> minimum;
  std::optional<double> maximum;
  bool excludes_minimum = false;
  bool excludes_maximum = false;
  std::optional<double> multiple_of;
  Range characters;
  Range items;
  Range members;
  std::shared_ptr<const RE2> pattern;
  /// `additionalProperties: false`.
  bool refuses_other_members = false;
  std::vector<Schema::Node::Pointer> all_of;
  std::vector<Schema::Node::Pointer> any_of;
  std::vector<Schema::Node::Pointer> one_of;
  Schema::Node::Pointer none_of;
  /// What a resource's own schema says of its metadata. The property is the built-in type.
  Schema::Node::Pointer metadata;
};

namespace schema {

using manifest::Json;
using Node = Schema::Node;

/// The built-in type of a schema itself.
inline constexpr std::string_view schema_type =
    "apiextensions-apiserver.pkg.apis.apiextensions.v1.JSONSchemaProps";

/// Broken rules, worded as Kubernetes words them.
class Faults {
 public:
  /// `rule` is such as "Required value".
  void add(const std::string& path, std::string_view rule, std::string_view detail = {});
  void add_invalid(const std::string& path, const Json& value, std::string_view detail);
  bool empty() const { return count_ == 0; }
  /// Throws manifest::Rejection unless it is empty.
  void raise() const;

 private:
  std::string text_;
  std::size_t count_ = 0;
};

inline std::string member_path(const std::string& path, std::string_view key) {
  return (path + (path.empty() ? "" : ".")).append(key);
}

inline std::string item_path(const std::string& path, std::size_t index) {
  return path + "[" + std::to_string(index) + "]";
}

/// It is read on first use, with the types that it refers to, and lasts as long as the program.
const Node::Pointer& built_in_node(std::string_view type);

/// Reads the keywords that custom and built-in schemas share, but not the nested schemas.
void read_shape(const Json& json, Node& node);
/// The faults of a custom schema that is being read, and what its patterns have cost so far.
struct Reading : Faults {
  std::size_t pattern_instructions = 0;
};
/// `json` has been normalised, so each keyword has its right type.
Node::Pointer read_custom_node(const Json& json, const std::string& path, bool is_root,
                               Reading& faults);
/// The rules that Kubernetes has for the schema of a CustomResourceDefinition.
void check_structural(const Json& json, const std::string& path, Faults& faults);

/// Also drops each null that the schema does not allow. Throws manifest::Rejection.
void fill_defaults(Json& value, const Node& node);
/// `before` is the value that it replaces, or null.
void validate(const Json& value, const Node& node, const Json* before, const std::string& path,
              Faults& faults);

/// True for a format that Kubernetes does not know.
bool has_format(const std::string& text, std::string_view format);
bool is_base64(std::string_view text);
std::string to_base64(std::string_view bytes);
/// RFC 3339. `fraction` is empty, or such as ".5".
std::string utc_text(std::int64_t unix_seconds, std::string_view fraction);
/// From RFC 3339 to UTC, with whole seconds or with microseconds. Empty if it is no such time.
std::optional<std::string> canonical_time(const std::string& text, bool with_microseconds);

}  // namespace schema
}  // namespace stalemate::core
