#pragma once

#include <map>
#include <span>
#include <vector>

#include "stalemate/ledger/ledger.hpp"
#include "stalemate/records/objects.hpp"
#include "stalemate/records/statefulsets.hpp"

namespace stalemate::ledger {

/// A controller's try at storing a revision, whatever came of it.
struct RevisionAttempt {
  core::ObjectKey key;
  core::PodTemplate data;
};

class StatefulSetLedger : public DomainLedger {
 public:
  Address controller = Address::nobody;
  Address kubelet = Address::nobody;
  /// Whether a pod of this template comes up.
  bool (*runs)(const core::PodTemplate&) = nullptr;

  void record_attempt(const core::Object& revision) {
    attempts_[revision.controller_uid()].push_back(
        {revision.key, revision.spec.as<core::RevisionSpec>().data});
  }
  /// Those since the last rest.
  std::span<const RevisionAttempt> attempts_of(core::Uid set) const {
    const auto found = attempts_.find(set);
    if (found == attempts_.end()) return {};
    return found->second;
  }
  void on_rest() override { attempts_.clear(); }

 private:
  std::map<core::Uid, std::vector<RevisionAttempt>> attempts_;
};

}  // namespace stalemate::ledger
