// An agent starts with the services and checks that it had when it went down.
#include "catalog/catalog_checker.hpp"
#include "common/recovered_records.hpp"

namespace stalemate::invariants {
namespace {

class AgentRestarts : public CatalogChecker {
 public:
  AgentRestarts(const ledger::Ledger& ledger, sim::Referee& referee)
      : CatalogChecker(ledger, referee) {
    referee.feed().on_recovery<core::LocalService>([this](Address process, const auto& services) {
      const AgentLedger* agent = agent_at(catalog(), process);
      if (agent == nullptr) return;
      expect_recovered(this->referee(), "an agent", agent->services, services,
                       [](const core::LocalService& service) { return service.key(); });
    });
  }
};

}  // namespace

std::unique_ptr<sim::Checker> watch_agent_restarts(const ledger::Ledger& ledger,
                                                   sim::Referee& referee) {
  return make<AgentRestarts>(ledger, referee);
}

}  // namespace stalemate::invariants
