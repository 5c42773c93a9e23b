#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "common/compare.hpp"
#include "common/ledger_checker.hpp"

namespace stalemate::invariants {

/// For restart-loses-nothing. `whose` is such as "an agent", and `key` gives a record's key in
/// `acknowledged`.
template <class Key, class Record, class KeyOf>
void expect_recovered(sim::Referee& referee, std::string_view whose,
                      const std::map<Key, Record>& acknowledged,
                      const std::vector<const Record*>& records, KeyOf key) {
  std::map<Key, Record> recovered;
  for (const Record* record : records) recovered.emplace(key(*record), *record);
  for_each_pair(acknowledged, recovered,
                [&](const Key& /*key*/, const Record* before, const Record* after) {
                  referee.premise_held();
                  if (before != nullptr && after != nullptr && *before == *after) return;
                  const char* deed = "changed a record that it had acknowledged";
                  if (after == nullptr) deed = "lost a record that it had acknowledged";
                  if (before == nullptr) deed = "brought back a record that it had removed";
                  referee.report({fmt::format("the restart of {} {}", whose, deed),
                                  {key_of(before != nullptr ? *before : *after)},
                                  before != nullptr ? before->describe() : "none",
                                  after != nullptr ? after->describe() : "none"});
                });
}

}  // namespace stalemate::invariants
