
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/breadth_first_search.hpp>

#include "objects/object_checker.hpp"

namespace stalemate::invariants {
namespace {

struct Vertex {
  const core::Object* object = nullptr;
  /// A dependent that blocks it has a good reason to be there still.
  bool held_by_dependent = false;
};

/// An edge leads from a dependent to an owner that waits for it in a foreground deletion.
using Waits = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, Vertex>;

bool awaits_dependents(const core::Object& object) {
  return object.deleted && object.has_finalizer(core::foreground_finalizer);
}

struct MarkOwnersHeld : boost::default_bfs_visitor {
  void examine_edge(Waits::edge_descriptor edge, const Waits& graph) const {
    (*marked)[boost::target(edge, graph)].held_by_dependent = true;
  }
  Waits* marked = nullptr;
};

class DeletionCompletes : public ObjectChecker {
 public:
  using ObjectChecker::ObjectChecker;

  void at_rest() override {
    Waits graph = ownership_graph();
    std::vector<Waits::vertex_descriptor> excused;
    for (const auto vertex : boost::make_iterator_range(boost::vertices(graph))) {
      if (may_linger(*graph[vertex].object)) excused.push_back(vertex);
    }
    std::vector<boost::default_color_type> colours(boost::num_vertices(graph));
    boost::queue<Waits::vertex_descriptor> queue;
    boost::breadth_first_visit(graph, excused.begin(), excused.end(), queue,
                               MarkOwnersHeld{.marked = &graph}, colours.data());
    for (const auto vertex : boost::make_iterator_range(boost::vertices(graph))) {
      check_namespace_of(*graph[vertex].object);
      if (graph[vertex].object->deleted) check_lingering(graph[vertex]);
    }
  }

 private:
  bool may_stay_in_grace(const core::Object& object) const {
    const Address* deleter = core::find_in(objects().graceful_deleters, object.key.kind);
    return deleter == nullptr || is_excused(*deleter);
  }

  /// Reports dangling references on the way.
  Waits ownership_graph() {
    Waits graph;
    std::map<core::Uid, Waits::vertex_descriptor> by_uid;
    for (const auto& [kind, of_kind] : objects().store->by_kind) {
      for (const auto& [name, object] : of_kind) {
        by_uid[object->uid] = boost::add_vertex({object.get()}, graph);
      }
    }
    for (const auto vertex : boost::make_iterator_range(boost::vertices(graph))) {
      const core::Object& dependent = *graph[vertex].object;
      for (const core::OwnerReference& reference : dependent.owners) {
        referee().premise_held();
        const auto owner = by_uid.find(reference.uid);
        // A reference with the right UID, and a wrong name or namespace, leads nowhere.
        if (owner == by_uid.end() ||
            graph[owner->second].object->key != objects().owner_key(dependent, reference)) {
          check_dangling(dependent, reference);
        } else if (reference.blocks_owner_deletion &&
                   awaits_dependents(*graph[owner->second].object)) {
          boost::add_edge(vertex, owner->second, graph);
        }
      }
    }
    return graph;
  }

  void check_dangling(const core::Object& dependent, const core::OwnerReference& owner) {
    if (dependent.deleted || is_excused(objects().collector) ||
        objects().is_unknown_kind(owner.kind))
      return;
    referee().report(
        {.what = "an object refers to an owner that is gone",
         .keys = {key_of(dependent.key), key_of(objects().owner_key(dependent, owner))},
         .expected = "it collected, or the reference dropped",
         .actual = dependent.describe()});
  }

  void check_namespace_of(const core::Object& object) {
    if (object.ns().empty()) return;
    const core::ObjectKey key{core::namespace_kind, {"", object.ns()}};
    const core::ObjectPtr space = objects().store->find(key);
    if (space && (!space->deleted || object.deleted || is_excused(objects().namespace_controller)))
      return;
    referee().report({.what = "an object outlived the deletion of its namespace",
                      .keys = {key_of(object.key), key_of(key)},
                      .expected = "it deleted",
                      .actual = object.describe()});
  }

  bool has_contents(const core::Object& space) const {
    return std::ranges::any_of(objects().store->by_kind, [&](const auto& kind) {
      const auto first = kind.second.lower_bound({space.name(), ""});
      return first != kind.second.end() && first->first.ns == space.name();
    });
  }

  /// Its objects have all been deleted, and some are still there.
  bool awaits_its_objects(const core::Object& definition) const {
    return std::ranges::any_of(objects().store->by_kind, [&](const auto& kind) {
      const auto is_deleted = [](const auto& entry) { return entry.second->deleted.has_value(); };
      return objects().definition_of(kind.first).get() == &definition && !kind.second.empty() &&
             std::ranges::all_of(kind.second, is_deleted);
    });
  }

  bool excuses(const core::Object& object, const std::string& finalizer) const {
    const Address holder = objects().holder_of(object, finalizer);
    if (holder == objects().namespace_controller && has_contents(object)) return true;
    if (objects().finalizer_holders.contains({object.key.kind, finalizer}) &&
        holder == objects().collector && awaits_its_objects(object))
      return true;
    const auto* may_hold = core::find_in(objects().may_hold, finalizer);
    if (may_hold != nullptr && (*may_hold)(object)) return true;
    return holder == Address::nobody || is_excused(holder);
  }

  bool may_linger(const core::Object& object) const {
    if (!object.deleted) return false;
    return (object.in_grace_period && may_stay_in_grace(object)) ||
           std::ranges::any_of(object.finalizers,
                               [&](const std::string& name) { return excuses(object, name); });
  }

  /// Each holder must have done its part, even where another has a right to keep the object.
  void check_lingering(const Vertex& vertex) {
    referee().premise_held();
    const core::Object& object = *vertex.object;
    const auto report = [&](std::string what, std::string expected) {
      referee().report(
          {std::move(what), {key_of(object.key)}, std::move(expected), object.describe()});
    };
    for (const std::string& finalizer : object.finalizers) {
      if (excuses(object, finalizer)) continue;
      if (finalizer == core::foreground_finalizer && vertex.held_by_dependent) continue;
      report("a controller never released its finalizer", finalizer + " removed");
    }
    if (object.in_grace_period && !may_stay_in_grace(object)) {
      report("a terminating pod was never confirmed stopped", "its grace period over");
    } else if (!object.in_grace_period && object.finalizers.empty()) {
      report("a deleted object stayed with nothing to hold it", "it gone");
    }
  }
};

}  // namespace

std::unique_ptr<sim::Checker> await_object_deletions(const ledger::Ledger& ledger,
                                                     sim::Referee& referee) {
  return make<DeletionCompletes>(ledger, referee);
}

}  // namespace stalemate::invariants
