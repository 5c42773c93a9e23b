#include "run/answers.hpp"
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

}  // namespace

void declare_calls_table(WorldType& world) {
  world.tables.push_back(
      {"calls",
       "Every call so far, as its caller saw it.",
       "",
       {param::reference("cluster", "The caller's cluster.", names_in_world("cluster")),
        param::reference("process", "The caller.", plain_process_names()),
        param::reference("to", "The process that was called.", plain_process_names()),
        param::text("op", "The operation."), param::text("kind", "The kind of its object."),
        param::text("namespace", "The namespace of its object."),
        param::text("name", "The name of its object."),
        param::flag("writes", "Whether it asks for a change."),
        param::choice("result", "How it ended.", {"ok", "refused", "timeout", "pending"}),
        param::text("error", "The error's code, such as conflict or already-exists.")},
       call_rows});
}

}  // namespace stalemate::sim
