#include "stalemate/sim/world_type.hpp"

#include <algorithm>

#include "run/trigger.hpp"
#include "verbs/builtin.hpp"

namespace stalemate::sim {
namespace {

Verb& add_verb(std::deque<Verb>& verbs, Verb verb, std::vector<Param> params) {
  verb.args = param::record(verb.name, verb.doc, std::move(params));
  return verbs.emplace_back(std::move(verb));
}

}  // namespace

WorldType::WorldType() {
  declare_script_verbs(*this);
  declare_process_faults(*this);
  declare_network_faults(*this);
  declare_call_faults(*this);
  declare_calls_table(*this);
  tables.back().twin = TwinRole::ignored;
}

Verb& WorldType::add_request(Verb verb, std::vector<Param> params, Verb::Request handler) {
  verb.request = std::move(handler);
  params.push_back(param::choice("answer", "The answer to expect.", {"ok", "refused", "timeout"})
                       .drawn(Drawn::never));
  params.push_back(
      param::flag("background", "Go on without waiting for the answer.").drawn(Drawn::rarely));
  params.push_back(trigger_param().drawn(Drawn::rarely));
  return add_verb(verbs, std::move(verb), std::move(params));
}

Verb& WorldType::add_instant_fault(Verb verb, std::vector<Param> params, Verb::MakeFault make) {
  verb.kind = Verb::Kind::fault;
  verb.make_fault = std::move(make);
  verb.instant = true;
  params.push_back(trigger_param());
  return add_verb(verbs, std::move(verb), std::move(params));
}

Verb& WorldType::add_fault(Verb verb, std::vector<Param> params, Verb::MakeFault make) {
  params.push_back(param::duration("for", "How long it lasts; otherwise until settle.")
                       .pool({1s, 100ms, 3s, 10s, 40s}));
  params.push_back(
      param::flag("outlast-settle", "Keep it on through settle.").drawn(Drawn::rarely));
  Verb& added = add_instant_fault(std::move(verb), std::move(params), std::move(make));
  added.instant = false;
  return added;
}

const Verb* WorldType::find_verb(std::string_view name) const {
  const auto found = std::ranges::find(verbs, name, &Verb::name);
  return found == verbs.end() ? nullptr : &*found;
}

const Table* WorldType::find_table(std::string_view name) const {
  const auto found = std::ranges::find(tables, name, &Table::name);
  return found == tables.end() ? nullptr : &*found;
}

Value WorldType::with_defaults(Value given_setup) const {
  static const Layout nothing_yet;
  apply_defaults(given_setup, setup, {*this, nothing_yet, Value()});
  return given_setup;
}

Layout WorldType::layout_of(const Value& given_setup) const {
  const Value whole = with_defaults(given_setup);
  Layout layout;
  for (const auto& add_to : lay_out) add_to(whole, layout);
  return layout;
}

}  // namespace stalemate::sim
