#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>

#include "stalemate/core/objects/informer.hpp"
#include "stalemate/records/statefulsets.hpp"

namespace stalemate::core {

/// Splits "web-2" into "web" and 2.
std::optional<std::pair<std::string_view, int>> split_pod_name(std::string_view name);

/// The pods that have one set's names, grouped by all that a sync asks about them. It lasts from
/// one sync to the next, so that a sync costs the same however many pods there are.
class PodTable {
 public:
  /// What the pods of a group have in common.
  struct Traits {
    /// If not, it is a stranger, and of the rest only `orphan` is filled in.
    bool own = false;
    bool orphan = false;
    bool deleted = false;
    bool finished = false;
    /// It is ready, and is not being deleted.
    bool running = false;
    /// It has been running for the set's `minReadySeconds`.
    bool available = false;
    std::string revision;
    JsonText pod_template;

    auto tied() const {
      return std::tuple(own, orphan, deleted, finished, running, available,
                        std::string_view(revision), pod_template.text());
    }
    bool operator<(const Traits& other) const { return tied() < other.tied(); }
  };
  using Groups = std::map<Traits, std::set<int>>;
  using Filter = std::function<bool(const Traits&)>;

  explicit PodTable(const Process& process) : process_(process) {}

  void note_change(int ordinal) { changed_.insert(ordinal); }
  void note_all_changed() {
    for (const auto& [ordinal, entry] : entries_) note_change(ordinal);
  }
  /// Catches up with the cache. Until the next call, only put() changes the table.
  void refresh(ObjectPtr set, const Informer& cache);
  /// Shows a sync its own write, for as long as that sync lasts.
  void put(int ordinal, ObjectPtr pod);

  const Groups& groups() const { return groups_; }
  /// Null if there is none.
  ObjectPtr at(int ordinal) const;
  /// Of the ordinals from `from` and below `to`.
  std::optional<int> lowest(int from, int to, const Filter& filter) const;
  std::optional<int> highest(int from, int to, const Filter& filter) const;
  /// From the set's first ordinal on.
  int first_free();
  /// When the next running pod becomes available.
  std::optional<Instant> next_available() const;

  /// The ordinals whose claims may not be as the set wants them. A sync takes them out.
  std::set<int> unchecked_claims;

 private:
  struct Entry {
    ObjectPtr pod;
    Groups::iterator group;
    Instant available_at;
  };

  void rebuild(const Informer& cache);
  void store(int ordinal, ObjectPtr pod, std::optional<Instant> available_at = std::nullopt);
  const StatefulSetSpec& spec() const { return set_->spec.as<StatefulSetSpec>(); }

  const Process& process_;
  ObjectPtr set_;
  std::map<int, Entry> entries_;
  Groups groups_;
  std::set<int> changed_;
  std::set<std::pair<Instant, int>> warming_up_;
  /// Each ordinal from the set's first and below this one has a pod, or is among the holes.
  int scanned_ = 0;
  std::set<int> holes_;
};

}  // namespace stalemate::core
