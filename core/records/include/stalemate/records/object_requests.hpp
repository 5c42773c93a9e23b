// The requests that an API server answers. Every read here is consistent unless it says otherwise.
#pragma once

#include <array>
#include <functional>

#include "stalemate/records/objects.hpp"

namespace stalemate::core {

inline Subject subject_of(std::string_view op, const ObjectKey& key, bool writes) {
  return {op, key.kind, key.name.ns, key.name.name, writes};
}

/// A zero field asks for nothing.
struct Preconditions {
  Uid uid{};
  Version version = 0;

  static Preconditions same_object(const Object& object) { return {object.uid}; }
  static Preconditions unchanged(const Object& object) { return {object.uid, object.version}; }
};

/// Brings the managed fields of an admitted object up to date. `stored` is null on a create, and
/// `proposed` is the object before admission. It is pure, and holds only values.
using TrackFields =
    std::function<void(const Object* stored, const Object& proposed, Object& admitted)>;

struct GetObject {
  using Reply = ObjectPtr;
  ObjectKey key;
  Subject subject() const { return subject_of("get", key, false); }
};

struct ObjectList {
  std::vector<ObjectPtr> items;  ///< Sorted by name.
  Version version = 0;
  /// If they were asked for: the kinds that have objects in the namespace, of those that a
  /// definition made or that are watched only once they are used.
  std::vector<std::string_view> later_kinds;
};

struct ListObjects {
  using Reply = ObjectList;
  std::string_view kind;
  std::string ns;  ///< Empty means all.
  /// If given, a lagging server may answer, provided that it has come this far.
  std::optional<Version> not_older_than;
  /// The objects as they were at `not_older_than`. It fails with `expired` if that is too long ago.
  bool exact = false;
  bool names_later_kinds = false;
  Subject subject() const { return {"list", kind, ns}; }
};

struct CreateObject {
  using Reply = ObjectPtr;
  Object object;
  /// Here and below: answer as if it were done, and store nothing.
  bool dry_run = false;
  /// Optional.
  TrackFields track_fields;
  Subject subject() const { return subject_of("create", object.key, !dry_run); }
};

/// Replaces all but the status. The object's UID and version, if set, are preconditions.
struct UpdateObject {
  using Reply = ObjectPtr;
  Object object;
  Subject subject() const { return subject_of("update", object.key, true); }
};

struct UpdateStatus {
  using Reply = ObjectPtr;
  ObjectKey key;
  Preconditions preconditions;
  Payload status;
  Subject subject() const { return subject_of("update-status", key, true); }
};

/// Edits the object as it is when the server gets to it.
struct PatchObject {
  using Reply = ObjectPtr;
  ObjectKey key;
  Preconditions preconditions;
  /// Pure, and holding only values: it stands for a patch document.
  std::function<void(Object&)> edit;
  Subject subject() const { return subject_of("patch", key, true); }
};

/// Applies a client's document, which may not fit the object as it is when the server gets to it.
struct RewriteObject {
  using Reply = ObjectPtr;
  ObjectKey key;
  Preconditions preconditions;
  /// Pure, and holding only values. A version in its result is a precondition too.
  std::function<Result<Object>(const Object& stored)> rewrite;
  /// The document is the whole object, and not a patch.
  bool whole = false;
  /// The result's status counts and its spec does not. Otherwise it is the other way round.
  bool of_status = false;
  bool dry_run = false;
  /// Optional.
  TrackFields track_fields;
  Subject subject() const {
    return subject_of(of_status ? "update-status" : whole ? "update" : "patch", key, !dry_run);
  }
};

enum class Propagation : std::uint8_t { background, foreground, orphan };
constexpr auto names_of(Propagation /*tag*/) {
  return std::to_array<std::string_view>({"Background", "Foreground", "Orphan"});
}

/// Answers with the object as marked, or as it last was.
struct DeleteObject {
  using Reply = ObjectPtr;
  ObjectKey key;
  Preconditions preconditions;
  Propagation propagation = Propagation::background;
  bool skip_grace_period = false;
  /// A policy that was chosen earlier stands. With this, the delete then fails with `conflict`.
  bool insist_on_propagation = false;
  bool dry_run = false;
  /// In place of the object's own. It can shorten a period that has begun.
  std::optional<std::int64_t> grace_period_s;
  Subject subject() const { return subject_of("delete", key, !dry_run); }
};

/// Opens a stream of every change to one kind after a version. It ends with `expired` if the
/// server no longer remembers that far back.
struct WatchObjects {
  std::string_view kind;
  Version after = 0;
  /// The stream also carries a KindInUse for each such kind, now and later.
  bool announces_kinds = false;
  Subject subject() const { return {"watch", kind}; }
};

/// A kind that is watched only once it is used has an object.
struct KindInUse {
  std::string_view kind;
  Subject subject() const { return {"in-use", kind}; }
};

struct WatchEvent {
  Version version = 0;
  ObjectPtr before;  ///< Null for a new object.
  ObjectPtr after;   ///< Null for a removal.

  const ObjectKey& key() const { return (after ? after : before)->key; }
  Subject subject() const {
    return subject_of(!before ? "added" : after ? "modified" : "deleted", key(), false);
  }
};

/// A watcher may send this, with no version. The server sends it back, with a version up to which
/// it has sent every event.
struct WatchProgress {
  std::string_view kind;
  Version version = 0;
  Subject subject() const { return {"bookmark", kind}; }
};

inline PatchObject remove_finalizer(const Object& object, Preconditions preconditions,
                                    std::string_view finalizer) {
  return {object.key, preconditions,
          [name = std::string(finalizer)](Object& edited) { std::erase(edited.finalizers, name); }};
}

}  // namespace stalemate::core
