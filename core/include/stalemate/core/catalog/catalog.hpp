#pragma once

#include "stalemate/core/log/state_machine.hpp"
#include "stalemate/records/catalog_queries.hpp"
#include "stalemate/records/catalog_requests.hpp"

namespace stalemate::core {

/// Nodes, instances and checks, by namespace and peer, with the rules of identity. It applies the
/// writes of catalog_requests.hpp. It never consults gossip.
class Catalog final : public StateMachine {
 public:
  const CatalogTables& tables() const { return tables_; }
  /// How many restores it has had.
  std::uint64_t epoch() const { return epoch_; }

  /// The node's liveness check, or null.
  const Check* liveness_of(const NodeKey& node) const;
  /// Null unless there is one, and it has not ended.
  const Peering* active_peering(const std::string& peer) const;
  /// Whether the node keeps its name against another ID: its liveness check is not critical.
  bool guards_name(const NodeKey& node) const;
  NodeRecords records_of(const NodeKey& node) const;
  /// Never zero.
  CatalogIndex index_of(const ServiceKey& service) const;
  ServiceView view_of(const ServiceKey& service) const;
  CatalogIndex index_of_page(const QueryCatalog& query) const;
  CatalogPage page_of(const QueryCatalog& query) const;
  /// The services of one peer that have instances. An empty namespace stands for all.
  std::vector<FullName> services_of(const std::string& peer, const std::string& ns = {}) const;

  Answer apply(const Message& command, LogIndex index, ChangePublisher publisher) override;
  std::shared_ptr<const StateMachine> copy() const override;
  void assign(const StateMachine& other) override;

 private:
  Status apply_register(const Register& request, ChangePublisher publisher);
  Status check_identity(const Node& node, ChangePublisher publisher) const;
  void apply_deregister(const Deregister& request, ChangePublisher publisher);
  void apply_peering(const WritePeering& request, ChangePublisher publisher);
  Status apply_end(const EndPeering& request, ChangePublisher publisher);
  Status apply_restore(const RestoreSnapshot& request, ChangePublisher publisher);
  CatalogIndex next_index() const;

  CatalogTables tables_;
  std::uint64_t epoch_ = 0;
  /// After a restore, writes go on above both histories.
  CatalogIndex last_before_restore_ = 0;
};

/// Whether two records differ in no more than their stamps.
template <class Record>
bool same_content(const Record* stored, Record wanted) {
  if (stored == nullptr) return false;
  wanted.stamps = stored->stamps;
  return *stored == wanted;
}

}  // namespace stalemate::core
