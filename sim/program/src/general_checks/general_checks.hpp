// The checks that judge a program of which nothing is known. docs/operators.md states each.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "general_checks/alarm.hpp"
#include "general_checks/references.hpp"
#include "stalemate/program/check_names.hpp"

namespace stalemate::program {

/// Adds those whose names the world lacks to its invariants, so that each can be skipped and is
/// counted.
void declare_general_checks(sim::WorldType& world);

struct Judgement {
  /// One cause gives one violation, though several checks may see it.
  std::optional<sim::Violation> violation;
  /// The checks that had something to judge.
  std::set<std::string_view> applied;
  /// Such as that a difference healed by itself, and how long that took.
  std::set<std::string> remarks;
  /// Why a difference could not be judged, if so.
  std::string inconclusive;
};

struct JudgeOptions {
  std::vector<std::string> skipped;
  /// As in ReferencePlans.
  Duration ample{};
  /// Whether a difference is given a simulated hour to heal.
  bool can_wait = true;
  /// As in sim::RunOptions.
  bool is_hasty = false;
};

/// Also notes in `judgement` which checks applied, and what they remark.
std::optional<Alarm> first_alarm(const Observation& run, References& references,
                                 const JudgeOptions& options, Judgement& judgement);

}  // namespace stalemate::program
