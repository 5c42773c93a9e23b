#include "stalemate/core/catalog/snapshot.hpp"

#include <fmt/format.h>

#include "catalog/table_writer.hpp"
#include "codec.hpp"
#include "stalemate/runtime/hash.hpp"

namespace stalemate::core {
namespace {

constexpr std::string_view magic = "STALEMATE-CATALOG\n";
constexpr std::size_t header_size = magic.size() + 1;
constexpr std::size_t checksum_size = 8;

/// The body, in the order that save_snapshot writes it.
struct Contents {
  std::vector<Peering> peerings;
  std::vector<Export> exports;
  std::vector<Node> nodes;
  std::vector<Instance> instances;
  std::vector<Check> checks;
  std::vector<std::pair<ServiceKey, CatalogIndex>> service_indexes;
  CatalogIndex last_write = 0;
  CatalogIndex last_extinction = 0;
  TableIndexes table_indexes;
};

struct NodeOne : Node {
  static auto fields(auto& self) {
    return std::tie(self.peer, self.name, self.id, self.address, self.has_agent, self.stamps);
  }
};

struct InstanceOne : Instance {
  static auto fields(auto& self) {
    return std::tie(self.peer, self.node, self.ns, self.id, self.service, self.port, self.stamps);
  }
};

struct CheckOne : Check {
  static auto fields(auto& self) {
    return std::tie(self.peer, self.node, self.ns, self.id, self.name, self.instance, self.status,
                    self.stamps);
  }
};

/// It had no tags or details, no service's name in a check, and no index for each table.
void read_version_one(Decoder& body, Contents& contents) {
  std::vector<NodeOne> nodes;
  std::vector<InstanceOne> instances;
  std::vector<CheckOne> checks;
  body.read(contents.peerings, contents.exports, nodes, instances, checks, contents.service_indexes,
            contents.last_write, contents.last_extinction);
  std::map<EntryKey, std::string> services;
  for (const Instance& instance : instances) services[instance.key()] = instance.service;
  for (Check& check : checks) check.service = services[check.instance_key()];
  contents.nodes.assign(nodes.begin(), nodes.end());
  contents.instances.assign(instances.begin(), instances.end());
  contents.checks.assign(checks.begin(), checks.end());
  const CatalogIndex last = std::max<CatalogIndex>(contents.last_write, 1);
  contents.table_indexes = {last, last, last};
}

std::string checksum_of(std::string_view bytes) {
  std::string checksum;
  for (std::uint64_t hash = hash_text(bytes); checksum.size() < checksum_size; hash >>= 8U) {
    checksum += static_cast<char>(hash);
  }
  return checksum;
}

Error corrupt(std::string_view reason) {
  return {Code::corrupt, fmt::format("the snapshot is damaged: {}", reason)};
}

/// Goes through the ordinary writer, which builds the derived tables.
template <class Record>
void load(CatalogTables& tables, Record record) {
  const CatalogIndex modified = record.stamps.modified;
  TableWriter(tables, modified, ChangePublisher()).put(std::move(record));
}

template <class Entry>
bool has_node(const CatalogTables& tables, const Entry& entry) {
  const Node* node = find_in(tables.nodes, entry.key().node);
  return node != nullptr && belongs_to(entry.node, *node);
}

Result<CatalogTables> rebuild(Contents contents) {
  CatalogTables tables;
  for (const Peering& peering : contents.peerings) tables.peerings[peering.peer] = peering;
  tables.exports.insert(contents.exports.begin(), contents.exports.end());
  for (Node& node : contents.nodes) {
    if (tables.nodes_by_id.contains({node.peer, node.id})) return corrupt("two nodes have one ID");
    load(tables, std::move(node));
  }
  for (Instance& instance : contents.instances) {
    if (!has_node(tables, instance)) return corrupt("no node for " + instance.key_text());
    load(tables, std::move(instance));
  }
  for (Check& check : contents.checks) {
    if (!has_node(tables, check)) return corrupt("no node for check " + check.key_text());
    if (!check.instance.empty() && !tables.instances.contains(check.instance_key())) {
      return corrupt("no instance for check " + check.key_text());
    }
    load(tables, std::move(check));
  }
  if (tables.nodes.size() != contents.nodes.size() ||
      tables.instances.size() != contents.instances.size() ||
      tables.checks.size() != contents.checks.size()) {
    return corrupt("two records have one key");
  }
  tables.service_indexes = {contents.service_indexes.begin(), contents.service_indexes.end()};
  tables.last_write = contents.last_write;
  tables.last_extinction = contents.last_extinction;
  tables.table_indexes = contents.table_indexes;
  return tables;
}

}  // namespace

bool starts_as_snapshot(std::string_view bytes) {
  return bytes.starts_with(magic);
}

std::string save_snapshot(const CatalogTables& tables) {
  using std::views::values;
  Encoder body;
  body.write(values(tables.peerings), tables.exports, values(tables.nodes),
             values(tables.instances), values(tables.checks), tables.service_indexes,
             tables.last_write, tables.last_extinction, tables.table_indexes);
  std::string bytes = std::string(magic) + static_cast<char>(snapshot_version) + body.take();
  return bytes += checksum_of(bytes);
}

Result<CatalogTables> load_snapshot(std::string_view bytes) {
  if (bytes.size() < header_size + checksum_size) return corrupt("it is too short");
  if (!bytes.starts_with(magic)) return corrupt("it does not start as a snapshot does");
  const int version = static_cast<std::uint8_t>(bytes[magic.size()]);
  if (version < 1 || version > snapshot_version) {
    return Error{Code::invalid,
                 fmt::format("the snapshot has format version {}, and this build reads 1 to {}",
                             version, snapshot_version)};
  }
  const std::string_view summed = bytes.substr(0, bytes.size() - checksum_size);
  if (!bytes.ends_with(checksum_of(summed))) return corrupt("its checksum is wrong");

  Contents contents;
  Decoder body(summed.substr(header_size));
  if (version == 1) {
    read_version_one(body, contents);
  } else {
    body.read(contents.peerings, contents.exports, contents.nodes, contents.instances,
              contents.checks, contents.service_indexes, contents.last_write,
              contents.last_extinction, contents.table_indexes);
  }
  if (!body.complete()) return corrupt("its records cannot be read");
  return rebuild(std::move(contents));
}

}  // namespace stalemate::core
