#pragma once

#include "stalemate/core/log/state_machine.hpp"
#include "stalemate/records/object_requests.hpp"

namespace stalemate::core {

/// The store's one command. It fails with `conflict` unless the key is at the expected version, and
/// the object's reservations are free.
struct SwapObject {
  using Reply = WatchEvent;
  ObjectKey key;
  Version expected = 0;  ///< Zero: the key must be free.
  /// What to store. With `remove` it is optional: the edit that released the object.
  ObjectPtr next;
  bool remove = false;
  /// If not zero, the key's namespace must be at this version too.
  Version expected_namespace = 0;
  /// If given, the key's kind must have no object newer than this. A definition's names rest on
  /// that.
  std::optional<Version> newest_of_kind;
  /// If given, the definition of the key's kind must still be this very version.
  ObjectPtr expected_definition;
  Subject subject() const { return subject_of("swap", key, true); }
};

/// Whether one of `peers` other than the asker has a reservation of this value.
bool is_taken(const ObjectsByName& peers, const FullName& asker, std::uint32_t value);

/// Versioned objects, with compare-and-swap and no rules. The rules are the API server's.
class ObjectStore final : public StateMachine {
 public:
  const ObjectTables& tables() const { return tables_; }

  Answer apply(const Message& command, LogIndex index, ChangePublisher publisher) override;
  std::size_t bytes_in(const Message& command) const override;
  std::shared_ptr<const StateMachine> copy() const override;
  void assign(const StateMachine& other) override;

 private:
  ObjectTables tables_;
};

}  // namespace stalemate::core
