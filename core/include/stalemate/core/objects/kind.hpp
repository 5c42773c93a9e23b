#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "stalemate/core/objects/schema.hpp"
#include "stalemate/records/objects.hpp"

namespace stalemate::core {

namespace manifest {

struct Codec;

/// For a kind whose spec and status are C++ types that have no JSON form. Its manifests show only
/// the metadata, and one that has a spec or a status is refused.
const Codec& metadata_only_codec();

}  // namespace manifest

/// A copy of a name that lasts as long as the program. Keys, messages and traces hold views of it,
/// and may outlive both the Kind and the run.
class KindName : public std::string_view {
 public:
  KindName() = default;
  KindName(std::string_view name);
  KindName(const std::string& name) : KindName(std::string_view(name)) {}
  KindName(const char* name) : KindName(std::string_view(name)) {}
};

/// Where the `scale` subresource finds its fields in a manifest, as JSON pointers.
struct ScalePaths {
  std::string spec_replicas = "/spec/replicas";
  std::string status_replicas = "/status/replicas";
  /// It leads to a selector's text, or to a map of labels.
  std::string selector = "/spec/selector/matchLabels";
};

/// A column of `kubectl get`, after the name.
struct PrinterColumn {
  std::string name;
  /// "string", "integer", "number", "boolean" or "date".
  std::string type;
  std::string format;
  std::string description;
  /// Only the wide form shows a column whose priority is above zero.
  int priority = 0;
  /// Such as ".spec.size".
  std::string json_path;
};

/// The one declaration of a kind of object. The store, its controllers, a world's verbs, tables and
/// faults, and the HTTP API all work from it.
struct Kind {
  /// As keys, steps and faults spell it. To tell it from a namesake in another group, it may go on
  /// with a dot and its own group, which manifests leave out.
  KindName name;
  bool namespaced = true;
  bool has_generation = false;
  /// Optional. The seconds that this object is given to stop, or none if nothing runs it. If there
  /// are any, a delete waits for the node agent's confirmation.
  std::optional<std::int64_t> (*grace_period_of)(const Object& stored) = nullptr;
  /// Refuse spec edits while an object is being deleted. That blocks any controller that must edit
  /// the spec to finish, and it does nothing about an edit just before the delete.
  bool spec_frozen_while_finalizing = false;
  /// Optional. Fills in defaults, and refuses a bad object. `stored` is null on a create.
  std::function<Status(Object& proposed, const Object* stored)> admit;
  /// Optional. The same for a write of the status, which it finds in `proposed`.
  std::function<Status(Object& proposed, const Object& stored)> admit_status;
  /// Optional. Completes an admitted object's reservations, given all the objects of its kind.
  Status (*allocate)(Object& admitted, const Object* stored, const ObjectsByName& peers) = nullptr;

  /// Empty for the core group.
  std::string group = "example.com";
  /// The first is preferred. Each is served alike, unless there are `variants`.
  std::vector<std::string> versions = {"v1"};
  /// If this is empty, a registry makes it the name in lower case with an "s".
  std::string plural;
  std::vector<std::string> short_names;
  /// An object's name is a DNS subdomain, and otherwise a DNS label.
  bool names_may_have_dots = true;
  /// A name may be any text that fits between two slashes of a path, as a Role's may.
  bool any_path_segment_is_a_name = false;
  /// The `status` subresource: the status is written apart from the rest.
  bool has_status = true;
  bool keeps_status_on_create = false;
  std::optional<ScalePaths> scale;
  /// Over HTTP, a PUT of a missing name creates it.
  bool put_creates = false;
  /// A PUT must carry a resourceVersion.
  bool put_needs_version = false;
  /// Over HTTP, a delete answers with the object even when it is gone, and not with a Status.
  bool delete_returns_object = false;
  /// Over HTTP, a delete that names no propagation policy orphans the dependents.
  bool orphans_by_default = false;
  /// When an object goes, the server also deletes the object of this kind that has the same name.
  std::string_view deleted_with_it;
  /// If it is not empty, this kind has no objects of its own, and is a second view of that one.
  /// Its `admit` then checks each manifest, before that of the stored kind does.
  std::string_view view_of;
  /// Each top-level field of the view that the stored kind calls otherwise, and that other name.
  std::vector<std::pair<std::string, std::string>> renamed_fields;
  /// What a field selector may name besides the name and the namespace, such as "spec.colour".
  std::vector<std::string> selectable_fields;
  std::vector<PrinterColumn> printer_columns;

  /// A custom schema prunes, defaults and validates the documents of a kind that has no codec. A
  /// built-in kind's checks the types in each manifest, and a registry finds it by group and name.
  Schema schema;
  /// Converts between manifests and the C++ types of a built-in kind. Without it, an object's spec
  /// and status are JsonText: the manifest without its type, metadata and status, and its status.
  const manifest::Codec* codec = nullptr;

  /// Such as "all", for `kubectl get all`.
  std::vector<std::string> categories;
  /// If these are empty, they are the name in lower case, and the name with "List".
  std::string singular_name;
  std::string list_name;
  /// The collector and the namespace controller make no call about it until it has an object.
  bool watched_once_used = false;
  /// A CustomResourceDefinition made it.
  bool is_defined = false;
  /// What a client that uses this version is told.
  std::string deprecation_warning;
  /// Empty, or this kind as each of `versions` has it. This one then has the rules of the version
  /// that is stored.
  std::vector<std::shared_ptr<const Kind>> variants;
  /// False for a defined kind none of whose versions is served. `versions` then has the stored one.
  bool is_served = true;

  /// `version` is such as "v1" or "example.com/v1". It gives this kind if there is no such variant.
  const Kind& in_version(std::string_view version) const;
  bool is_watched_from_the_start() const { return !watched_once_used && !is_defined; }
  std::string_view manifest_kind() const { return name.substr(0, name.find('.')); }
  std::string_view stored_name() const { return view_of.empty() ? name : view_of; }
  /// Whether its group is not one of Kubernetes' own.
  bool is_custom() const {
    return is_defined || (group.find('.') != std::string::npos && !group.ends_with(".k8s.io"));
  }
  std::string singular() const;
  std::string list_kind() const;
  std::string api_version(std::string_view version) const;
  std::string api_version() const { return api_version(versions.front()); }
  bool is_served_as(std::string_view asked_api_version) const;
};

/// Namespace and ConfigMap, which every store has.
std::vector<Kind> basic_kinds();

}  // namespace stalemate::core
