#include "stalemate/cli/command_line.hpp"

#include "build_name.hpp"
#include "command.hpp"
#include "help_examples.hpp"

namespace stalemate::cli {
namespace {

constexpr std::uint64_t most_jobs = 1024;
constexpr std::uint64_t most_runs = std::numeric_limits<std::int64_t>::max();

void declare(Command& command, RunFlags& flags) {
  command.operand("PATH", flags.paths, "Scenario files, or folders of them");
  command.number("--seed", flags.seed, "The seed (default: the file's, else 1)", 0);
  command.number("--seeds", flags.seeds, "Run this many seeds, counting up", 1);
  command.names("--defect", flags.defects, "Replace the file's defects, and skip its catches");
  command.flag("--strict", flags.strict, "Fail on warnings");
  command.flag("--twin", flags.checks.twin, "Compare the state at rest with a fault-free run's");
  command.flag("--check-determinism", flags.checks.determinism,
               "Repeat each run, and name the first event that differs");
  command.flag("--trace", flags.trace, "Print every event and change");
  command.number("--break-at", flags.break_at, "Stop a debugger before this event", 1);
  command.text("--junit", "FILE", flags.junit, "Write JUnit XML");
  command.text("--out", "DIR", flags.out, "Write a report, in place of an earlier one of `run`");
}

void declare(Command& command, fuzz::CampaignOptions& options, std::string& out) {
  command.number("--jobs", options.jobs, "Worker processes (default: 1)", 1, most_jobs);
  command.names("--defect", options.defects, "Switch a defect on");
  command.flag("--stop-on-finding", options.stop_on_finding, "End with the first failing run");
  command.flag("--twin", options.twin, "Compare each state at rest with a fault-free run's");
  command.number("--repeat-every", options.repeat_every,
                 "Check the determinism of one run in N (default: 101; 0 for none)", 0);
  command.number("--shrink-budget", options.shrink_budget, "The most runs to shrink a finding", 0);
  command.number("--allow-inconclusive", options.allow_inconclusive,
                 "Let one run in N prove nothing (default: none)", 2);
  command.text("--out", "DIR", out,
               "New, empty or this campaign's (default: under stalemate-out/)");
}

void declare_paths(Command& command, const char* flag, std::vector<std::string>& paths,
                   const char* doc) {
  command.app().add_option(flag, paths, doc)->type_name("PATH")->allow_extra_args(false);
}

void declare(Command& command, ManifestFlags& flags) {
  declare_paths(command, "--install", flags.install,
                "Manifests that the program needs, such as CRDs");
  declare_paths(command, "--samples", flags.samples,
                "Manifests that users create, edit and delete");
}

void declare(Command& command, FuzzFlags& flags) {
  declare(command, flags.manifests);
  fuzz::CampaignOptions& options = flags.campaign;
  command.text("--engine", "NAME", flags.engine,
               "swarm, libfuzzer, or for a program aimed (default: swarm or aimed)");
  command.value("--time", "DURATION", "Stop after this long (default: 60s, unless --runs is given)",
                [&](const std::string& given) { options.time = parse_time_limit(given); });
  command.number("--runs", options.runs, "Stop after this many, over all shards", 1, most_runs);
  command.number("--seed", flags.seed, "The campaign's seed (default: drawn, and printed)", 0);
  command.value("--shard", "I/N", "Take the run numbers equal to I modulo N",
                [&](const std::string& given) { options.shard = parse_shard(given); });
  command.text("--corpus", "DIR", flags.corpus, "Run these plans first; libfuzzer adds to them");
  command.text("--from", "FILE", flags.from, "Search around this scenario");
  command.names("--only", flags.only, "Keep to these subsystems, verbs or invariants");
  command.names("--skip", flags.skip, "Leave out these subsystems, verbs or invariants");
  command.flag("--no-invariants", flags.no_invariants, "Leave the judging to --twin");
  declare(command, options, flags.out);
}

void declare(Command& command, ExploreFlags& flags) {
  command.app()
      .add_option("FILE", flags.file, "A scenario that passes; or else give --samples")
      ->type_name("");
  declare(command, flags.manifests);
  command.number("--seed", flags.seed, "Replace the file's seed", 0);
  declare(command, flags.campaign, flags.out);
}

void declare(Command& command, MinimiseFlags& flags) {
  command.operand("DIR", flags.folders, "Corpus folders");
  command.text("--out", "DIR", flags.out, "The corpus to merge into (default: the first DIR)");
}

void declare(Command& command, ShrinkFlags& flags) {
  command.operand("FILE", flags.file, "A scenario that breaks an invariant");
  command.text("--out", "FILE", flags.out, "Where to write it (default: standard output)");
  command.names("--defect", flags.defects, "Replace the file's defects");
  command.number("--seed", flags.seed, "Replace the file's seed", 0);
  command.number("--budget", flags.budget, "The most runs to spend (default: 10000)", 1);
}

void declare(Command& command, ReportFlags& flags) {
  command.operand("DIR", flags.folders, "Campaign folders, or folders of them");
  command.required_text("--out", "DIR", flags.out, "A new or empty folder");
  command.text("--history", "FILE", flags.history,
               "The SQLite file of earlier nights; it gets this one");
  command.text("--accepted", "FILE", flags.accepted,
               "Default: accepted-findings.json, if there is one");
}

void declare(Command& command, AcceptFlags& flags) {
  command.operand("ID", flags.id, "A finding's ID");
  command.required_text("--reason", "TEXT", flags.reason, "Why it should fail no night");
  command.text("--accepted", "FILE", flags.accepted, "Default: accepted-findings.json");
  command.text("--from", "DIR", flags.from, "Where the reports are (default: the working folder)");
}

void declare(Command& command, PromoteFlags& flags) {
  command.operand("FINDING", flags.finding, "A finding's file");
  command.required_text("--to", "DIR", flags.to, "The folder of regression scenarios");
  command.text("--name", "NAME", flags.name, "The new file's stem (default: the finding's)");
}

void declare(Command& command, ServeFlags& flags) {
  constexpr std::uint64_t last_port = 65'535;
  declare_paths(command, "--install", flags.install,
                "Start with the manifests in this file or folder");
  command.names("--without", flags.without, "Leave out this controller");
  command.number("--consul-port", flags.consul_port,
                 "Default: 8500, or with a command 0, which is any", 0, last_port);
  command.number("--kubernetes-port", flags.kubernetes_port,
                 "Default: 8080, or with a command 0, which is any", 0, last_port);
  command.flag("--passing-checks", flags.passing_checks,
               "Have Consul's HTTP, TCP and gRPC checks pass");
  command.flag("--kubelet", flags.kubelet, "Report every pod ready");
  command.flag("--load-balancers", flags.load_balancers, "Build them, in a cloud that is a fake");
}

void declare(Command& command, LiveFlags& flags) {
  command.operand("FILE", flags.file, "A scenario. The command to run comes last, after --");
  command.number("--seed", flags.seed, "The seed (default: the file's, else 1)", 0);
  command.flag("--strict", flags.strict, "Fail on warnings");
  command.flag("--trace", flags.trace, "Print every event, change and HTTP request");
  command.text("--junit", "FILE", flags.junit, "Write JUnit XML");
  command.text("--out", "DIR", flags.out, "Write a report, with the command's output");
}

void declare(Command& command, ProgramFlags& flags) {
  CLI::App& app = command.app();
  app.add_option("--replace", flags.replace, "The processes that the command after -- stands for")
      ->type_name("PROCESS")
      ->allow_extra_args(false)
      ->delimiter(',');
  app.add_option("--allow-connect", flags.allow_connect, "Let that command reach this too")
      ->type_name("HOST:PORT")
      ->allow_extra_args(false)
      ->delimiter(',');
  command.value("--check", "COMMAND", "A shell command that must succeed at each rest",
                [&flags](const std::string& given) {
                  if (given.find_first_not_of(" \t\n") == std::string::npos)
                    throw sim::InputError("the command is empty");
                  flags.check = given;
                });
  if (!flags.on_real_clock) return;
  flags.timeouts = program::real_clock_timeouts;
  const auto limit = [&](const std::string& flag, Duration& target, const std::string& doc) {
    command.value(flag, "DURATION", doc + " (default: " + to_text(target) + ")",
                  [&target](const std::string& given) { target = parse_time_limit(given); });
  };
  command.flag("--unconfined", flags.unconfined, "Do not trace the command; it can reach any host");
  limit("--quiet-for", flags.timeouts.quiet_for, "The lull that counts as rest");
  limit("--settle-within", flags.timeouts.settle_within, "The longest wait for that lull");
  limit("--connect-within", flags.timeouts.connect_within,
        "The longest wait for its first request");
}

void declare(Command& command, SchemaFlags& flags) {
  command.text("--out", "FILE", flags.out, "Where to write it (default: standard output)");
}

void declare(Command& command, ListFlags& flags) {
  command.operand("TOPIC", flags.topic,
                  "verbs, tables, invariants, probes, defects, subsystems or world");
  command.app().add_option("NAME", flags.name, "Show this one, with its keys")->type_name("");
}

/// CLI11 would only say that it did not expect them.
void refuse_unknown_words(CLI::App& app) {
  for (CLI::App* chosen : app.get_subcommands()) refuse_unknown_words(*chosen);
  for (const std::string& word : app.remaining()) {
    if (word == "--") continue;
    std::vector<std::string> known;
    if (word.starts_with('-')) {
      for (const CLI::Option* option : app.get_options()) {
        for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
      }
      throw sim::unknown_name("flag", word.substr(0, word.find('=')), known);
    }
    for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
    if (!known.empty()) throw sim::unknown_name("command", word, known);
    throw sim::InputError("'" + word + "' is one argument too many");
  }
}

/// Whether an outside program can take part in that command's runs.
bool takes_program(std::string_view command) {
  constexpr std::array<std::string_view, 7> commands{"run",    "fuzz",    "explore", "shrink",
                                                     "report", "promote", "live"};
  return std::ranges::count(commands, command) > 0;
}

/// CLI11 would take words such as "[a,b]" apart.
void set_outside_command_aside(Invocation& invocation, std::vector<std::string>& arguments) {
  if (arguments.size() < 2 || (!takes_program(arguments[1]) && arguments[1] != "serve")) return;
  const auto mark = std::ranges::find(arguments, "--");
  if (mark == arguments.end() - 1) throw sim::InputError("a command must follow --");
  if (mark != arguments.end()) invocation.outside_command.assign(mark + 1, arguments.end());
  arguments.erase(mark, arguments.end());
}

int dispatch(Invocation& invocation, std::vector<std::string> arguments) {
  set_outside_command_aside(invocation, arguments);
  CLI::App app("Finds control-plane bugs that need bad timing.",
               std::filesystem::path(invocation.program).filename().string());
  app.set_version_flag("--version", [] { return "stalemate " + build_name(); });
  app.require_subcommand(1);
  std::function<int()> chosen;
  const auto add = [&]<class Flags>(CLI::App& parent, const std::string& name,
                                    const std::string& doc,
                                    int (*perform)(const Invocation&, const Flags&)) {
    Command command(parent, name, doc);
    const auto flags = std::make_shared<Flags>();
    declare(command, *flags);
    command.app().footer(help_examples(app.get_name(), name));
    const auto program =
        std::make_shared<ProgramFlags>(ProgramFlags{.on_real_clock = name == "live"});
    if (takes_program(name)) declare(command, *program);
    command.app().callback([&, name, flags, program, perform] {
      chosen = [&invocation, name, flags, program, perform] {
        const auto act = [&](const Invocation& whole) { return perform(whole, *flags); };
        return takes_program(name) ? with_outside_program(invocation, *program, act)
                                   : act(invocation);
      };
    });
    return command;
  };
  add(app, "run", "Run scenarios", run_command).runs_plans(invocation).json(invocation);
  add(app, "fuzz", "Search for violations", fuzz_command).runs_plans(invocation).json(invocation);
  add(app, "explore", "Put one fault at each point of a scenario", explore_command)
      .runs_plans(invocation)
      .json(invocation);
  add(app, "shrink", "Cut a failing scenario down to what matters", shrink_command)
      .runs_plans(invocation);
  add(app, "report", "Merge shards, and compare with earlier nights", report_command)
      .runs_plans(invocation)
      .json(invocation);
  add(app, "accept", "Let a finding fail no more nights", accept_command);
  add(app, "promote", "Make a regression scenario of a finding", promote_command)
      .runs_plans(invocation);
  add(app, "list", "Show what scenarios can say, and what is checked", list_command)
      .json(invocation);
  add(app, "serve", "Run a test control plane on 127.0.0.1, with no authentication", serve_command)
      .json(invocation);
  add(app, "live", "Run a scenario with an outside program, on the real clock", live_command)
      .json(invocation);
  add(app, "schema", "Print a JSON Schema of this world's scenario files", schema_command);
  CLI::App& corpus = *app.add_subcommand("corpus", "Look after corpora")->require_subcommand(1);
  add(corpus, "minimise", "Merge corpora into few and short plans", minimise_command)
      .runs_plans(invocation);

  // Last, or the commands would inherit it.
  app.footer(help_examples(app.get_name(), ""));

  if (arguments.size() == 1) {
    invocation.err << app.help();
    return exit_bad_input;
  }
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend() - 1));
  } catch (const CLI::Success& request) {
    return app.exit(request, invocation.out, invocation.err);
  } catch (const CLI::ParseError& error) {
    refuse_unknown_words(app);
    throw sim::InputError(std::string(error.what()) + "; see --help");
  }
  return chosen();
}

}  // namespace

int run_command_line(const sim::WorldType& world, const std::vector<std::string>& arguments,
                     std::ostream& out, std::ostream& err) {
  STALEMATE_ASSERT(!arguments.empty());
  fuzz::Outputs outputs;
  Invocation invocation{world, arguments.front(), out, err, outputs};
  try {
    world.validate();
    const int status = dispatch(invocation, arguments);
    if (!out.flush()) throw std::runtime_error("cannot write to standard output");
    return status;
  } catch (const std::exception& failure) {
    return explain(failure, err);
  }
}

}  // namespace stalemate::cli
