#include "external_program.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

#include "judging/panics.hpp"
#include "stalemate/api/kubernetes.hpp"
#include "stalemate/program/check_names.hpp"
#include "stalemate/records/object_requests.hpp"
#include "stalemate/sim/run.hpp"
#include "wiring/environment.hpp"

namespace stalemate::program {
namespace {

/// On a private network. They are unlikely to be ports that a program wants for itself.
constexpr std::uint16_t kubernetes_port = 26'443;
constexpr std::uint16_t consul_port = 28'500;

/// For each ten simulated minutes.
constexpr std::uint64_t most_requests = 20'000;
constexpr Duration last_request_grace = 100ms;
/// Ample for a write to reach every cache, when no fault holds it back.
constexpr Duration heartbeat_echo = 50ms;

/// Those after which a client backs off and tries again. Zero is no answer.
bool invites_retry(unsigned status) {
  return status == 0 || status == 409 || status == 429 || (status >= 500 && status != 501);
}

/// A scenario's user makes each namespace when they first need it, but a program counts on these.
Task<> make_system_namespaces(Process* user, Address api_server) {
  for (const char* const name : {"default", "kube-system"}) {
    const core::CreateObject request{{.key = {core::namespace_kind, {"", name}}}};
    for (;;) {
      const auto made = co_await user->call(api_server, request);
      if (made || !made.error().transient()) break;
      co_await user->sleep(10ms);
    }
  }
}

std::string target_of(const api::Request& request) {
  std::string target = request.method + " " + request.path;
  for (char mark = '?'; const auto& [name, value] : request.query) {
    target += fmt::format("{}{}={}", std::exchange(mark, '&'), name, value);
  }
  return target;
}

}  // namespace

/// One start of the program, and the gateways for it. A gateway is null if its API is absent.
struct ExternalProgram::Incarnation {
  std::unique_ptr<api::Gateway> kubernetes;
  std::unique_ptr<api::Gateway> consul;
  /// Last, so that the program dies before it can see its connections break.
  std::unique_ptr<Job> job;
  bool is_paused = false;
  bool has_connected = false;
  /// It has looked at a leader's lock, and whether it has ever held one.
  bool is_candidate = false;
  bool has_led = false;
  /// On the activity's clock.
  Duration connect_by{};
  std::optional<Duration> ended_at;
};

ExternalProgram::ExternalProgram(Launcher& launcher, const ProgramOptions& options,
                                 const ScratchRoot& scratch)
    : launcher_(launcher),
      connect_within_(options.timeouts.connect_within),
      folder_(scratch.path()),
      kubernetes_(launcher.listen(kubernetes_port), api::kubernetes_refusal,
                  api::largest_kubernetes_body,
                  std::bind_front(&ExternalProgram::on_call, this, &Incarnation::kubernetes,
                                  api::kubernetes_refusal)),
      consul_(launcher.listen(consul_port), api::consul_refusal, api::largest_consul_body,
              std::bind_front(&ExternalProgram::on_call, this, &Incarnation::consul,
                              api::consul_refusal)),
      check_(launcher, options, folder_.path()),
      activity_(options.timeouts.quiet_for),
      repetition_(2 * options.timeouts.quiet_for) {
  const ApiUrls urls{kubernetes_.url(), consul_.url()};
  command_ = {.environment = environment_for(urls, folder_.path(), "kubeconfig"),
              .output = output_.input()};
  // Go would otherwise collect its garbage many times during each start.
  if (!options.on_real_clock && std::getenv("GOGC") == nullptr)
    command_.environment.emplace_back("GOGC=400");
  for (const std::string& word : options.command) command_.words.push_back(with_urls(word, urls));
}

void ExternalProgram::join(sim::Stage& stage) {
  stage_ = &stage;
  address_ = stage.layout().program();
  backends_ = backends_of(stage.layout(), address_);
  host().set_boot(std::bind_front(&ExternalProgram::boot, this));
  stage.conditions().is_heartbeat = [this](const Change& change) {
    return heartbeats_.covers(change);
  };
  stage.conditions().program = address_;
  simulation().feed().on_any_change(std::bind_front(&ExternalProgram::on_change, this));
  simulation().feed().on_strike([this](const sim::Strike& /*strike*/) { repetition_.forget(); });
  work_.follow(stage, address_);
}

void ExternalProgram::on_change(const Change& change) {
  const RecordType& type = *change.type;
  if (!type.source_table.empty()) return;
  if (change.writer.process == sim::user_address) repetition_.forget();
  if (heartbeats_.covers(change) ||
      repetition_.on_change(fmt::format("{} {}", type.table, type.key_text(change.latest())),
                            activity_.now())) {
    last_heartbeat_ = simulation().now();
  } else {
    activity_.touch();
  }
}

void ExternalProgram::finish(sim::Trace* trace) {
  if (const auto line = recovered_panic(output_.lines()); line && !breakdown_) {
    breakdown_ = {.what = "the program panics",
                  .keys = {"process program"},
                  .expected = "no panic",
                  .actual = *line,
                  .invariant = std::string(check::keeps_running)};
  }
  if (trace == nullptr) return;
  trace->output = output_.lines();
  trace->requests = std::move(request_log_);
}

std::shared_ptr<void> ExternalProgram::boot(Process& process) {
  const auto incarnation = std::make_shared<Incarnation>();
  incarnation_ = incarnation;
  if (!backends_.api_servers.empty()) {
    if (!std::exchange(has_namespaces_, true)) {
      stage_->user().spawn(make_system_namespaces(&stage_->user(), backends_.api_servers.front()));
    }
    incarnation->kubernetes =
        open_gateway(process, api::make_kubernetes_front(process, backends_.api_servers),
                     api::kubernetes_refusal);
  }
  if (!backends_.consul.servers.empty()) {
    incarnation->consul = open_gateway(process, api::make_consul_front(process, backends_.consul),
                                       api::consul_refusal);
  }
  activity_.forget();
  repetition_.forget();
  // It owns the incarnation and points at nothing, so that no invariant takes it for the process's
  // memory.
  return {incarnation, nullptr};
}

std::unique_ptr<api::Gateway> ExternalProgram::open_gateway(Process& process,
                                                            std::unique_ptr<api::Front> front,
                                                            api::Refuse refuse) {
  auto gateway = std::make_unique<api::Gateway>(process, std::move(front), refuse);
  gateway->on_ended = std::bind_front(&ExternalProgram::on_ended, this);
  return gateway;
}

bool ExternalProgram::follow_host() {
  const std::shared_ptr<Incarnation> incarnation = incarnation_.lock();
  if (!incarnation || (incarnation->job && incarnation->is_paused == host().paused())) return false;
  if (!incarnation->job) {
    kubernetes_.drop_connections();
    consul_.drop_connections();
    incarnation->job = launcher_.start(command_);
  }
  incarnation->is_paused = host().paused();
  incarnation->job->set_paused(incarnation->is_paused);
  incarnation->connect_by = activity_.now() + connect_within_;
  return true;
}

bool ExternalProgram::is_running() const {
  const std::shared_ptr<Incarnation> incarnation = incarnation_.lock();
  return incarnation && incarnation->job && !incarnation->is_paused;
}

void ExternalProgram::watch(std::vector<pollfd>& inputs) const {
  kubernetes_.watch(inputs);
  consul_.watch(inputs);
  inputs.push_back({output_.descriptor(), POLLIN});
  check_.watch(inputs);
}

bool ExternalProgram::exchange() {
  // Most turns of a program are only its timers ticking, and one look at everything shows that.
  if (!has_news()) {
    std::vector<pollfd> inputs;
    watch(inputs);
    if (::poll(inputs.data(), inputs.size(), 0) == 0) return false;
  }
  const std::array moved{output_.take(simulation().now()), kubernetes_.exchange(),
                         consul_.exchange(), check_.exchange()};
  return std::ranges::count(moved, true) > 0;
}

void ExternalProgram::on_call(GatewayField field, api::Refuse refuse,
                              std::shared_ptr<api::HttpCall> call) {
  const std::shared_ptr<Incarnation> incarnation = incarnation_.lock();
  if (!incarnation) {
    call->abort();
    return;
  }
  const api::Request& request = call->request();
  ++requests_;
  simulation().hash_input(mix(hash_text(target_of(request)), request.body));
  incarnation->has_connected = true;
  heartbeats_.learn_from(request);
  incarnation->is_candidate = incarnation->is_candidate || heartbeats_.is_election(request);
  if (heartbeats_.covers(request)) {
    last_heartbeat_ = simulation().now();
  } else {
    const std::string target = request.method + " " + request.path;
    activity_.on_request(target);
    if (simulation().now() >= stage_->conditions().calm_since &&
        repetition_.is_busy_loop(target, activity_.now())) {
      note_breakdown(check::goes_quiet, "the program repeats a call without pause", "it to stop",
                     target + " hundreds of times within a minute");
    }
  }
  if (const std::unique_ptr<api::Gateway>& gateway = (*incarnation).*field) {
    gateway->admit(std::move(call));
    return;
  }
  call->respond(absent_api(refuse));
  on_ended(*call);
}

void ExternalProgram::on_ended(const api::HttpCall& call) {
  const api::Request& request = call.request();
  const unsigned status = call.status();
  if (!heartbeats_.covers(request) && invites_retry(status) && call.unmodelled().empty()) {
    activity_.on_failure();
  }
  const std::shared_ptr<Incarnation> incarnation = incarnation_.lock();
  if (incarnation && !incarnation->has_led && heartbeats_.is_election(request) &&
      request.method != "GET" && status / 100 == 2) {
    incarnation->has_led = true;
    activity_.touch();
  }
  answers_.record(request, status, call.unmodelled());
  if (!simulation().tracing()) return;
  request_log_.push_back({simulation().now(), (status != 0 ? std::to_string(status) : "---") + " " +
                                                  target_of(request)});
}

bool ExternalProgram::is_starting() const {
  const std::shared_ptr<Incarnation> incarnation = incarnation_.lock();
  if (!incarnation) return simulation().now() <= exits_.restart_time();
  return !host().paused() && !incarnation->has_connected;
}

bool ExternalProgram::is_amid_heartbeat() const {
  return simulation().now() < last_heartbeat_ + heartbeat_echo;
}

void ExternalProgram::check_health() {
  check_.follow(activity_.now());
  if (breakdown_) give_up("repeats a call without pause");
  const auto stretches = static_cast<std::uint64_t>(1 + activity_.now() / 10min);
  if (requests_ > most_requests * stretches)
    give_up(fmt::format("spent the budget of {} requests", most_requests * stretches));
  std::shared_ptr<Incarnation> incarnation = incarnation_.lock();
  if (!is_running()) return;
  // Its predecessor's lease must run out first.
  if (incarnation->is_candidate && !incarnation->has_led) activity_.touch();
  if (const std::optional<End> end = incarnation->job->end()) {
    // Its last request may still be on the way.
    if (!incarnation->ended_at) incarnation->ended_at = activity_.now();
    activity_.touch();
    if (end->started && activity_.now() < *incarnation->ended_at + last_request_grace) return;
    const bool has_connected = incarnation->has_connected;
    incarnation.reset();
    on_exit(*end, has_connected);
  } else if (!incarnation->has_connected && activity_.now() >= incarnation->connect_by) {
    give_up("never connected within " + stalemate::to_text(connect_within_));
  }
}

void ExternalProgram::on_exit(const End& end, bool has_connected) {
  const sim::Conditions& conditions = stage_->conditions();
  const Instant now = simulation().now();
  exits_.record(now, conditions);
  if (!has_connected) give_up(end.failed ? end.how : "ended, and never connected");
  const std::string how =
      end.failed ? end.how : "ended by itself, with status 0, before the scenario did";
  if (!has_script_begun_ || (!conditions.disturbed && !end.failed)) give_up(how);
  output_.take(now);
  if (const auto line = fatal_panic(end, output_.lines(), conditions.disturbed)) {
    note_breakdown(check::keeps_running, "the program panics", "no panic", *line);
  } else if (exits_.keep_coming()) {
    note_breakdown(check::keeps_running, "the program keeps exiting",
                   "it to stay up once the faults have ended",
                   fmt::format("that it {}, {} times", how, exits_.count_since_calm()));
  }
  if (breakdown_) give_up(how);
  if (!conditions.disturbed) unexplained_exit_ = with_last_output(how);
  simulation().act([&] {
    if (simulation().tracing()) {
      simulation().note({.text = fmt::format("the program {}, and is restarted", end.how)});
    }
    host().crash();
    simulation().at(exits_.restart_time(), [this] { host().restart(); });
  });
}

void ExternalProgram::note_breakdown(std::string_view check, std::string what, std::string expected,
                                     std::string actual) {
  breakdown_ = {std::move(what),    {"process program"}, std::move(expected),  std::move(actual),
                std::string(check), simulation().now(),  simulation().events()};
}

std::string ExternalProgram::with_last_output(const std::string& cause) {
  output_.take(simulation().now());
  const std::string lines = output_.last_lines();
  return fmt::format("the command '{}' {}; {}{}", command_.words.front(), cause,
                     lines.empty() ? "it printed nothing" : "its last output:", lines);
}

void ExternalProgram::give_up(const std::string& cause) {
  throw sim::Inconclusive(with_last_output(cause));
}

}  // namespace stalemate::program
