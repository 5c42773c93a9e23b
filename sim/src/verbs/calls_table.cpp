#include "run/answers.hpp"
#include "stalemate/sim/possible_values.hpp"
#include "stalemate/sim/stage.hpp"
#include "verbs/builtin.hpp"

namespace stalemate::sim {
namespace {

std::vector<Table::Row> call_rows(Stage& stage) {
  std::vector<Table::Row> rows;
  for (const CallLog::Entry& call : stage.simulation().calls().entries()) {
    const ProcessInfo& caller = stage.layout().process(call.from);
    const Subject& subject = call.request->subject();
    const std::optional<Code> error = call.error ? std::optional(call.error->code) : std::nullopt;
    rows.push_back({caller.cluster, caller.name, stage.layout().process(call.to).name, subject.op,
                    subject.kind, subject.ns, subject.name, subject.writes,
                    call.ended != 0 ? answer_word(error) : "pending",
                    error ? to_text(*error) : ""});
  }
  return rows;
}

Domain plain_process_names() {
  return {"process", [](const Context& context) { return names_in(context.layout.processes()); }};
}

std::function<void(PossibleValues&)> declared_calls(std::string_view CallPattern::* field) {
  return [field](PossibleValues& values) {
    for (const ProcessInfo& process : values.layout().processes()) {
      for (const CallPattern& call : process.calls) values.add(call.*field);
    }
  };
}

void possible_call_names(PossibleValues& values) {
  PossibleValues::Texts names{""};
  for (const CallLog::Entry& call : values.calls()) names.emplace(call.request->subject().name);
  values.add_all(names);
  values.add_derived_from(names);
}

void possible_errors(PossibleValues& values) {
  values.add("");
  for (int code = 0; code <= static_cast<int>(Code::unimplemented); ++code) {
    values.add(to_text(static_cast<Code>(code)));
  }
}

}  // namespace

void declare_calls_table(WorldType& world) {
  world.tables.push_back(
      {"calls",
       "Every call so far, as its caller saw it.",
       "",
       {param::reference("cluster", "The caller's cluster.", names_in_world("cluster")),
        param::reference("process", "The caller.", plain_process_names()),
        param::reference("to", "The process that was called.", plain_process_names()),
        param::text("op", "The operation.").holding(declared_calls(&CallPattern::op)),
        param::text("kind", "The kind of its object.").holding(declared_calls(&CallPattern::kind)),
        param::text("namespace", "The namespace of its object.")
            .holding(values_given({{"", "namespace"}}, {""})),
        param::text("name", "The name of its object.").holding(possible_call_names),
        param::flag("writes", "Whether it asks for a change."),
        param::choice("result", "How it ended.", {"ok", "refused", "timeout", "pending"}),
        param::text("error", "The error's code, such as conflict or already-exists.")
            .holding(possible_errors)},
       call_rows});
}

}  // namespace stalemate::sim
