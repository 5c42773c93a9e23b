#pragma once

#include <map>
#include <vector>

#include "general_checks/field_reader.hpp"
#include "general_checks/snapshot.hpp"
#include "stalemate/core/objects/kind_registry.hpp"
#include "stalemate/sim/stage.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::program {

/// Every change to a run's objects, with who made it. It leaves out Events and leaders' locks.
class ObjectLog {
 public:
  struct Entry {
    Instant at;
    EventNumber event = 0;
    Maker writer = Maker::other;
    /// Null for a new object, and for a removal.
    core::ObjectPtr before;
    core::ObjectPtr after;
    /// Who made the object.
    Maker maker = Maker::other;
    /// For a deletion: it had no owner, or one that was staying.
    bool was_wanted = false;
    /// For a user's change: how many objects of its kind there were, besides deleted ones.
    std::size_t peers = 0;

    const core::Object& object() const { return after ? *after : *before; }
    /// It marks the object as deleted, or removes one that was not marked.
    bool deletes() const { return before && !before->deleted && (!after || after->deleted); }
  };
  /// A change to a record that is no object.
  struct OtherChange {
    Instant at;
    Maker writer = Maker::other;
    std::string_view table;
    bool adds = false;
    bool removes = false;
  };

  /// This must stay in place until the run ends.
  void follow(sim::Stage& stage);

  const std::vector<Entry>& entries() const { return entries_; }
  const std::vector<OtherChange>& other_changes() const { return other_changes_; }
  bool is_live(core::Uid uid) const { return live_.contains(uid); }

  // These need a running API server.
  /// Empty unless a CustomResourceDefinition made its kind.
  std::string custom_group_of(const core::Object& object) const;
  /// The objects, and the rows of the other tables that the requests alone decide.
  Snapshot snapshot(const sim::WorldType& world) const;
  /// What each of the entries from `first` on changed.
  std::vector<Signatures> signatures_from(std::size_t first) const;

 private:
  struct Tracked {
    core::ObjectPtr object;
    Maker maker = Maker::other;
    bool program_wrote = false;
    bool program_wrote_status = false;
  };

  void on_change(const Change& change);
  void on_object(Entry entry);
  core::KindRegistry kinds() const;
  ObjectState describe(const Tracked& tracked) const;
  void add_rows(const sim::WorldType& world, const FieldReader& reader, Snapshot& snapshot) const;

  sim::Stage* stage_ = nullptr;
  std::vector<Entry> entries_;
  std::vector<OtherChange> other_changes_;
  std::map<core::Uid, Tracked> live_;
};

/// That includes a revision, whose name depends on the collisions so far.
bool has_generated_name(const core::Object& object);
/// Its controller, or else its first owner. Null if it has none.
const core::OwnerReference* main_owner(const core::Object& object);

}  // namespace stalemate::program
