#pragma once

#include "common/ledger_checker.hpp"

// The violations that more than one domain reports.
namespace stalemate::invariants {

inline sim::Violation change_despite_refusal(const Message& request, Code code,
                                             const RecordType& changed) {
  return {.what = "a request was refused, but changed something",
          .keys = {"calls " + to_text(request.subject())},
          .expected = fmt::format("no change from a request answered '{}'", to_text(code)),
          .actual = fmt::format("a change to {}", changed.table)};
}

/// `least` is the version or the index of the last write that was durable when it was sent.
inline sim::Violation stale_read(const Message& request, std::uint64_t least,
                                 const std::string& server) {
  return {.what = "a consistent read was answered from an older state",
          .keys = {"calls " + to_text(request.subject())},
          .expected = fmt::format("nothing from before write {}", least),
          .actual = "an older answer from " + server};
}

}  // namespace stalemate::invariants
