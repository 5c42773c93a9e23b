#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "stalemate/runtime/assert.hpp"
#include "stalemate/runtime/ids.hpp"
#include "stalemate/runtime/message.hpp"

namespace stalemate::ledger {

/// One domain's share of the ledger.
class DomainLedger {
 public:
  virtual ~DomainLedger() = default;
  /// Forgets the history that nothing can be acting on any more.
  virtual void on_rest() {}
};

/// All that the invariants know about a run: what users asked for, what really ran, and read-only
/// views of raw state. The world fills it in. It holds none of the core's queries or helpers.
class Ledger {
 public:
  Address user = Address::nobody;
  /// Rises each time that a process starts.
  std::function<std::uint32_t(Address)> incarnation_of;
  std::function<bool(Address)> is_running;
  std::function<std::string(Address)> name_of;

  template <class Domain>
  Domain& add() {
    domains_.emplace_back(type_tag<Domain>(), std::make_unique<Domain>());
    return get<Domain>();
  }
  /// Null if this run does not have that domain.
  template <class Domain>
  Domain* find() const {
    return static_cast<Domain*>(find_domain(type_tag<Domain>()));
  }
  template <class Domain>
  Domain& get() const {
    auto* domain = find<Domain>();
    STALEMATE_ASSERT(domain != nullptr);
    return *domain;
  }

  void on_rest();

 private:
  DomainLedger* find_domain(TypeTag type) const;

  std::vector<std::pair<TypeTag, std::unique_ptr<DomainLedger>>> domains_;
};

}  // namespace stalemate::ledger
