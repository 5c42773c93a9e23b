#include "stalemate/sim/call_filter.hpp"

#include <algorithm>

#include "stalemate/sim/stage.hpp"
#include "verbs/builtin.hpp"

namespace stalemate::sim {
namespace {

using Names = std::vector<std::string>;

std::optional<Address> resolve(const Context& context, std::string_view name) {
  return context.layout.find_process(name, context.cluster());
}

Domain processes(Exposure most_sheltered) {
  const auto list = [most_sheltered](const Context& context, bool focused) {
    Names names;
    const auto& all = context.layout.processes();
    const std::string_view cluster = context.cluster();
    names.reserve(all.size());
    for (std::uint32_t index = 1; index < all.size(); ++index) {
      const ProcessInfo& process = all[index];
      const bool off = focused && context.focus != nullptr && !process.subsystem.empty() &&
                       std::ranges::count(*context.focus, process.subsystem) == 0;
      if (process.exposure > most_sheltered || off) continue;
      // Inside a step about one cluster, a bare name would be looked up there.
      std::string name = context.layout.short_name(Address{index});
      names.push_back(context.layout.find_process(name, cluster) == Address{index}
                          ? std::move(name)
                          : process.full_name());
    }
    return names;
  };
  return {"process", [list](const Context& context) { return list(context, false); },
          [most_sheltered](const Context& context, std::string_view name) {
            const auto found = resolve(context, name);
            return found && context.layout.process(*found).exposure <= most_sheltered;
          },
          [list](const Context& context) { return list(context, true); }};
}

/// Those that faults can stop, and last the user.
Domain callers() {
  Domain domain = processes(Exposure::fallible);
  for (Domain::Lister* list : {&domain.names, &domain.pool}) {
    *list = [fallible = *list](const Context& context) {
      Names names = fallible(context);
      names.push_back(context.layout.process(user_address).name);
      return names;
    };
  }
  domain.contains = [is_fallible = domain.contains](const Context& in, std::string_view name) {
    return resolve(in, name) == user_address || is_fallible(in, name);
  };
  return domain;
}

/// One field of the calls that the sibling `process` makes, narrowed by the sibling `op`.
Names call_names(const Context& context, std::string_view CallPattern::* field, bool streams_only) {
  const Address process =
      resolve(context, context.siblings["process"].text()).value_or(user_address);
  const std::string& op = context.siblings["op"].text();
  Names names;
  const auto add = [&](std::string_view name) {
    if (!name.empty() && std::ranges::count(names, name) == 0) names.emplace_back(name);
  };
  for (const CallPattern& call : context.layout.process(process).calls) {
    if (streams_only && !call.stream) continue;
    if (field == &CallPattern::op) {
      if (call.writes) add(any_write);
    } else if (!op.empty() && op != call.op && !(op == any_write && call.writes)) {
      continue;
    }
    add(call.*field);
  }
  return names;
}

Domain call_domain(std::string noun, std::string_view CallPattern::* field, bool streams_only) {
  const auto list = [=](const Context& in) { return call_names(in, field, streams_only); };
  return {std::move(noun), list, [list](const Context& in, std::string_view name) {
            // Neither of these two declares its calls.
            const auto process = resolve(in, in.siblings["process"].text());
            return process == in.layout.program() || process == user_address ||
                   std::ranges::count(list(in), name) > 0;
          }};
}

}  // namespace

Param cluster_of_process_param() {
  return param::reference("cluster", "The cluster of the processes named, if it is not plain.",
                          names_in_world("cluster"))
      .drawn(Drawn::never);
}

Param process_param(std::string name, std::string doc) {
  return param::reference(std::move(name), std::move(doc), processes(Exposure::fallible));
}

Param peer_param(std::string name, std::string doc) {
  return param::reference(std::move(name), std::move(doc), processes(Exposure::lasting));
}

Param caller_param(std::string name, std::string doc) {
  return param::reference(std::move(name), std::move(doc), callers());
}

Param observed_process_param(std::string doc) {
  Domain domain = processes(Exposure::lasting);
  domain.pool = processes(Exposure::fallible).pool;
  return param::reference("process", std::move(doc), std::move(domain));
}

Param stream_kind_param(std::string doc) {
  return param::reference("kind", std::move(doc),
                          call_domain("kind of stream for this process", &CallPattern::kind, true));
}

Address process_in(const Stage& stage, const Value& args, std::string_view key) {
  if (!args[key].given()) return Address::nobody;
  return stage.address(args[key].text(), args["cluster"].text());
}

std::vector<Param> call_filter_params() {
  return {cluster_of_process_param(),
          caller_param("process", "The process that makes the call, or user.").required(),
          param::reference("op", "Only this operation; 'write' is any that writes.",
                           call_domain("operation of this process", &CallPattern::op, false)),
          param::reference("kind", "Only calls about this kind of thing.",
                           call_domain("kind for this call", &CallPattern::kind, false)),
          param::text("name", "Only calls about the thing of this name.").drawn(Drawn::never)};
}

CallFilter::CallFilter(const Stage& stage, const Value& args)
    : process(process_in(stage, args)),
      op(args["op"].text()),
      kind(args["kind"].text()),
      name(args["name"].text()) {}

bool CallFilter::matches(Address caller, const Subject& subject) const {
  return caller == process &&
         (op.empty() || op == subject.op || (op == any_write && subject.writes)) &&
         (kind.empty() || kind == subject.kind) && (name.empty() || name == subject.name);
}

}  // namespace stalemate::sim
