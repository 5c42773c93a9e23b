#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "stalemate/sim/kernel/call_log.hpp"
#include "stalemate/sim/plan/layout.hpp"
#include "stalemate/sim/plan/plan.hpp"

namespace stalemate::sim {

/// A key of a verb's steps. The path has dots between nested keys, and passes through lists, as in
/// "checks.name". An empty verb stands for every request.
struct StepKey {
  std::string verb;
  std::string path;
};

/// The values that one column of a table could hold under one plan, if some process went wrong. A
/// value that the column really has held during the run is always possible, and need not be listed.
class PossibleValues {
 public:
  using Texts = std::set<std::string, std::less<>>;

  /// The steps have their defaults filled in.
  PossibleValues(const Layout& layout, const std::vector<Step>& steps, const CallLog& calls)
      : layout_(layout), steps_(steps), calls_(calls) {}

  const Layout& layout() const { return layout_; }
  /// The calls of the run so far.
  const std::vector<CallLog::Entry>& calls() const { return calls_.entries(); }
  /// What the plan's steps give for a key.
  Texts given(const StepKey& key) const;

  void add(std::string_view value) { exact_.emplace(value); }
  void add_all(const Texts& values) { exact_.insert(values.begin(), values.end()); }
  /// Adds every longer name that has one of these as a word, as "web-0" has "web".
  void add_derived_from(const Texts& stems) { stems_.insert(stems.begin(), stems.end()); }

  bool empty() const { return exact_.empty() && stems_.empty(); }
  bool contains(std::string_view value) const;
  /// Those that were added one by one, and not as derived names.
  const Texts& listed() const { return exact_; }

 private:
  const Layout& layout_;
  const std::vector<Step>& steps_;
  const CallLog& calls_;
  Texts exact_;
  Texts stems_;
};

/// For Param::holding: what the steps give for these keys, and the constants.
std::function<void(PossibleValues&)> values_given(std::vector<StepKey> keys,
                                                  std::vector<std::string> constants = {});

/// A scalar as a person would type it, with no quotes.
std::string plain_text(const Value& value);

}  // namespace stalemate::sim
