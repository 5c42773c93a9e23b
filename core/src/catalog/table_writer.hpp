#pragma once

#include "stalemate/core/log/state_machine.hpp"
#include "stalemate/records/catalog.hpp"

namespace stalemate::core {

/// Whether an instance or a check that names `entry_node` is on this node.
inline bool belongs_to(const std::string& entry_node, const Node& node) {
  return fold_case(entry_node) == fold_case(node.name);
}

/// Makes the changes of one write, and keeps stamps, indexes and derived tables in step with them.
/// It knows no rules and cannot fail. A record that would not change keeps its stamps.
class TableWriter {
 public:
  TableWriter(CatalogTables& tables, CatalogIndex index, ChangePublisher publisher)
      : tables_(tables), index_(index), publisher_(publisher) {}

  /// A record that comes with stamps keeps its creation index.
  void put(Node node);
  void put(Instance instance);
  void put(Check check);
  void put(const Peering& peering);
  void set_export(const Export& entry, bool exported);

  /// Each takes along what depends on it.
  void erase_node(const NodeKey& key);
  void erase_instance(const EntryKey& key);
  void erase_check(const EntryKey& key);

 private:
  /// Stores the record, and calls `reindex(before, after)`, unless nothing would change.
  template <class Key, class Record>
  void store(std::map<Key, Record>& table, Record record);
  template <class Key, class Record>
  void erase(std::map<Key, Record>& table, const Key& key);
  template <class Record>
  void announce(const Record* before, const Record* after);

  void reindex(const Node* before, const Node* after);
  void reindex(const Instance* before, const Instance* after);
  void reindex(const Check* before, const Check* after);
  void touch_services_on(const NodeKey& node);

  CatalogTables& tables_;
  CatalogIndex index_;
  ChangePublisher publisher_;
};

}  // namespace stalemate::core
