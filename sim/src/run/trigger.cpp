#include "run/trigger.hpp"

#include <algorithm>

#include "stalemate/sim/plan/input_error.hpp"
#include "verbs/builtin.hpp"

namespace stalemate::sim {
namespace {

Moment moment_in(const Value& after) {
  return after["moment"].given() ? from_text<Moment>(after["moment"].text()) : Moment::call_sent;
}

/// A process declares only the calls that it makes, so at other moments any name may be right.
void widen_for_moments(Domain& domain) {
  const auto is_own_call = [](const Context& context) {
    const Moment moment = moment_in(context.siblings);
    return moment == Moment::call_sent || moment == Moment::answer_received;
  };
  domain.contains = [is_own_call, own = domain.contains](const Context& in, std::string_view name) {
    return !is_own_call(in) || own(in, name);
  };
  domain.pool = [is_own_call, own = domain.names](const Context& in) {
    return is_own_call(in) ? own(in) : std::vector<std::string>();
  };
}

void check_trigger(const Value& after, const Context& /*context*/) {
  if (moment_in(after) != Moment::disk_written) return;
  for (const char* key : {"op", "kind", "name"}) {
    if (!after[key].given()) continue;
    throw InputError("'op', 'kind' and 'name' pick out messages, and not writes to the disk",
                     after[key].position());
  }
}

}  // namespace

Occurrence Occurrence::of(const SentCall& call) {
  return {Moment::call_sent, call.from, call.request.subject()};
}

Occurrence Occurrence::of(const AnsweredCall& answered) {
  return {Moment::answer_sent, answered.server, answered.call.request->subject()};
}

std::optional<Occurrence> Occurrence::of(const Event& event) {
  if (event.kind == EventKind::disk) return Occurrence{Moment::disk_written, event.to};
  if (!event.message) return std::nullopt;
  const Moment moment = event.kind == EventKind::answer         ? Moment::answer_received
                        : event.kind == EventKind::stream_input ? Moment::stream_input
                                                                : Moment::call_received;
  return Occurrence{moment, event.to, event.message->subject()};
}

Param trigger_param() {
  std::vector<Param> fields = call_filter_params();
  for (Param& field : fields) {
    if (field.name == "process") field = observed_process_param("The process to watch.").required();
    if (field.name == "op" || field.name == "kind") widen_for_moments(*field.domain);
  }
  fields.insert(std::ranges::find(fields, "op", &Param::name),
                param::choice<Moment>("moment", "What happens to it; otherwise call-sent.")
                    .drawn(Drawn::rarely));
  fields.push_back(param::integer("nth", "Which such moment, counting from this step.")
                       .between(1, 1'000'000)
                       .by_default(1)
                       .pool({1, 2, 3, 5}));
  return param::record(
             "after",
             "Hold this step until a process has sent a call, or until another moment of its work.",
             std::move(fields))
      .checked_by(check_trigger);
}

Trigger::Trigger(const Stage& stage, const Value& after)
    : filter_(stage, after), moment_(moment_in(after)), to_go_(after["nth"].integer()) {}

bool Trigger::fires_on(const Occurrence& occurrence) {
  return occurrence.moment == moment_ && filter_.matches(occurrence.process, occurrence.subject) &&
         --to_go_ == 0;
}

}  // namespace stalemate::sim
