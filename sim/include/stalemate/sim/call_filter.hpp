#pragma once

#include <string>
#include <vector>

#include "stalemate/runtime/message.hpp"
#include "stalemate/sim/plan/param.hpp"

namespace stalemate::sim {

class Stage;

/// As an `op`, this stands for every call that writes.
inline constexpr std::string_view any_write = "write";

/// An optional `cluster`, which says where to look for a step's processes.
Param cluster_of_process_param();
/// A process that faults can stop.
Param process_param(std::string name, std::string doc);
/// Any process at the other end of a link.
Param peer_param(std::string name, std::string doc);
/// A process whose calls and links faults can hit: one that they can stop, or the user.
Param caller_param(std::string name, std::string doc);
/// The kind of a stream that the sibling `process` opens.
Param stream_kind_param(std::string doc);

/// The process that `args[key]` names, or nobody if it is not given.
Address process_in(const Stage& stage, const Value& args, std::string_view key = "process");

/// `cluster`, `process`, `op`, `kind` and `name`.
std::vector<Param> call_filter_params();

/// Picks out some calls of one process, by the keys of call_filter_params.
struct CallFilter {
  CallFilter(const Stage& stage, const Value& args);
  bool matches(Address caller, const Subject& subject) const;

  Address process;
  std::string op;
  std::string kind;
  std::string name;
};

}  // namespace stalemate::sim
