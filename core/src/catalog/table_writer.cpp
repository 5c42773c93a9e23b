#include "catalog/table_writer.hpp"

#include "stalemate/core/catalog/catalog.hpp"

namespace stalemate::core {

template <class Record>
void TableWriter::announce(const Record* before, const Record* after) {
  tables_.last_write = index_;
  publisher_.publish(before, after);
}

template <class Key, class Record>
void TableWriter::store(std::map<Key, Record>& table, Record record) {
  const auto [entry, is_new] = table.try_emplace(record.key());
  Record& stored = entry->second;
  if (!is_new && same_content(&stored, record)) return;
  if (record.stamps.created == 0) record.stamps.created = is_new ? index_ : stored.stamps.created;
  record.stamps.modified = index_;
  std::swap(stored, record);
  const Record* before = is_new ? nullptr : &record;
  reindex(before, &stored);
  announce(before, &stored);
}

template <class Key, class Record>
void TableWriter::erase(std::map<Key, Record>& table, const Key& key) {
  const auto removed = table.extract(key);
  if (!removed) return;
  reindex(&removed.mapped(), nullptr);
  announce<Record>(&removed.mapped(), nullptr);
}

void TableWriter::put(Node node) {
  store(tables_.nodes, std::move(node));
}

void TableWriter::put(Instance instance) {
  store(tables_.instances, std::move(instance));
}

void TableWriter::put(Check check) {
  store(tables_.checks, std::move(check));
}

void TableWriter::put(const Peering& peering) {
  const auto [entry, is_new] = tables_.peerings.try_emplace(peering.peer);
  const Peering before = std::exchange(entry->second, peering);
  if (before != peering) announce(is_new ? nullptr : &before, &peering);
}

void TableWriter::set_export(const Export& entry, bool exported) {
  if (exported && tables_.exports.insert(entry).second) announce<Export>(nullptr, &entry);
  if (!exported && tables_.exports.erase(entry) > 0) announce<Export>(&entry, nullptr);
}

void TableWriter::erase_node(const NodeKey& key) {
  const auto erase_all = [&](auto& table) {
    for (auto entry = table.lower_bound({key}); entry != table.end() && entry->first.node == key;) {
      erase(table, EntryKey((entry++)->first));
    }
  };
  erase_all(tables_.checks);
  erase_all(tables_.instances);
  erase(tables_.nodes, key);
}

void TableWriter::erase_instance(const EntryKey& key) {
  std::vector<EntryKey> own_checks;
  for (const auto& [check_key, check] : entries_on(tables_.checks, key.node)) {
    if (check.ns == key.ns && fold_case(check.instance) == key.id) own_checks.push_back(check_key);
  }
  for (const EntryKey& check : own_checks) erase_check(check);
  erase(tables_.instances, key);
}

void TableWriter::erase_check(const EntryKey& key) {
  erase(tables_.checks, key);
}

void TableWriter::reindex(const Node* before, const Node* after) {
  tables_.table_indexes.nodes = index_;
  if (before != nullptr) tables_.nodes_by_id.erase({before->peer, before->id});
  if (after == nullptr) return;
  if (after->id) tables_.nodes_by_id[{after->peer, after->id}] = after->key();
  if (before != nullptr) touch_services_on(after->key());
}

void TableWriter::reindex(const Instance* before, const Instance* after) {
  tables_.table_indexes.instances = index_;
  if (after != nullptr) {
    tables_.instances_by_service[after->service_key()].insert(after->key());
    tables_.service_indexes[after->service_key()] = index_;
  }
  if (before == nullptr) return;
  const ServiceKey left = before->service_key();
  if (after != nullptr && after->service_key() == left) return;
  std::set<EntryKey>& others = tables_.instances_by_service[left];
  others.erase(before->key());
  if (others.empty()) {
    tables_.instances_by_service.erase(left);
    tables_.service_indexes.erase(left);
    tables_.last_extinction = index_;
  } else {
    tables_.service_indexes[left] = index_;
  }
}

void TableWriter::reindex(const Check* before, const Check* after) {
  tables_.table_indexes.checks = index_;
  for (const Check* check : {before, after}) {
    if (check == nullptr) continue;
    if (check->instance.empty()) {
      touch_services_on(check->key().node);
    } else if (const Instance* instance = find_in(tables_.instances, check->instance_key())) {
      tables_.service_indexes[instance->service_key()] = index_;
    }
  }
}

void TableWriter::touch_services_on(const NodeKey& node) {
  for (const auto& [key, instance] : entries_on(tables_.instances, node)) {
    tables_.service_indexes[instance.service_key()] = index_;
  }
}

}  // namespace stalemate::core
