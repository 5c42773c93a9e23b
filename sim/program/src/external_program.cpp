#include "external_program.hpp"

#include <stdexcept>

#include <fmt/core.h>

#include "stalemate/api/kubernetes.hpp"
#include "stalemate/records/object_requests.hpp"

namespace stalemate::program {
namespace {

constexpr Duration last_request_grace = 100ms;

void substitute(std::string& word, std::string_view mark, const std::string& url) {
  for (std::size_t at = 0; (at = word.find(mark, at)) != std::string::npos; at += url.size()) {
    word.replace(at, mark.size(), url);
  }
}

/// Those after which a client backs off and tries again. Zero is no answer.
bool invites_retry(unsigned status) {
  return status == 0 || status == 409 || status == 429 || (status >= 500 && status != 501);
}

/// A scenario's user makes each namespace when they first need it, but a program counts on this
/// one.
Task<> make_default_namespace(Process* user, Address api_server) {
  const core::CreateObject request{
      {.key = {core::namespace_kind, {"", std::string(core::default_namespace)}}}};
  for (;;) {
    const auto made = co_await user->call(api_server, request);
    if (made || !made.error().transient()) co_return;
    co_await user->sleep(10ms);
  }
}

}  // namespace

ExternalProgram::ExternalProgram(ReplacedProcess replaced, std::vector<std::string> command,
                                 const LiveTimeouts& timeouts)
    : replaced_(std::move(replaced)),
      command_(std::move(command)),
      connect_within_(timeouts.connect_within),
      activity_(timeouts.quiet_for),
      kubernetes_(runtime_.io(), options_for(&Incarnation::kubernetes, api::kubernetes_refusal,
                                             api::largest_kubernetes_body)),
      consul_(runtime_.io(),
              options_for(&Incarnation::consul, api::consul_refusal, api::largest_consul_body)) {
  STALEMATE_ASSERT(!command_.empty());
  for (std::string& word : command_) {
    substitute(word, "{kubernetes}", kubernetes_.url());
    substitute(word, "{consul}", consul_.url());
  }
}

api::ServerOptions ExternalProgram::options_for(GatewayField field, api::Refuse refuse,
                                                std::size_t largest_body) {
  // A pause may stop the program in the middle of a request.
  return {.refuse = refuse,
          .largest_body = largest_body,
          .stall_timeout = 24h,
          .on_call = std::bind_front(&ExternalProgram::on_call, this, field, refuse)};
}

void ExternalProgram::join(sim::Stage& stage) {
  stage_ = &stage;
  simulation_ = &stage.simulation();
  simulation_->host(replaced_.process).set_boot(std::bind_front(&ExternalProgram::boot, this));
  simulation_->feed().on_any_change([this](const Change&) { activity_.touch(); });
  work_.follow(stage, replaced_.process);
}

std::shared_ptr<void> ExternalProgram::boot(Process& process) {
  const auto incarnation = std::make_shared<Incarnation>();
  incarnation_ = incarnation;
  if (!replaced_.api_servers.empty()) {
    if (!std::exchange(has_namespace_, true)) {
      Process& user = *simulation_->host(sim::user_address).process();
      user.spawn(make_default_namespace(&user, replaced_.api_servers.front()));
    }
    incarnation->kubernetes =
        open_gateway(process, api::make_kubernetes_front(process, replaced_.api_servers),
                     api::kubernetes_refusal);
  }
  if (!replaced_.consul.servers.empty()) {
    incarnation->consul = open_gateway(process, api::make_consul_front(process, replaced_.consul),
                                       api::consul_refusal);
  }
  // Inside a pod, the last two would lead a client to the real cluster.
  incarnation->child.emplace(command_,
                             ChildProcess::Variables{{"KUBECONFIG", kubeconfig_.path()},
                                                     {"CONSUL_HTTP_ADDR", consul_.url()},
                                                     {"KUBERNETES_SERVICE_HOST", std::nullopt},
                                                     {"KUBERNETES_SERVICE_PORT", std::nullopt}},
                             output_);
  incarnation->connect_by = activity_.now() + connect_within_;
  activity_.forget();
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

void ExternalProgram::on_call(GatewayField field, api::Refuse refuse,
                              std::shared_ptr<api::HttpCall> call) {
  runtime_.stop();
  const std::shared_ptr<Incarnation> incarnation = incarnation_.lock();
  if (!incarnation) {
    call->abort();
    return;
  }
  incarnation->has_connected = true;
  const api::Request& request = call->request();
  if (!writes_event(request)) activity_.on_request(request.method + " " + request.path);
  if (const std::unique_ptr<api::Gateway>& gateway = (*incarnation).*field) {
    gateway->admit(std::move(call));
    return;
  }
  const std::string reason = "the scenario's world has nothing behind this API";
  api::Response refusal = refuse(503, reason);
  refusal.unmodelled = reason;
  call->respond(std::move(refusal));
  record(*call);
}

void ExternalProgram::on_ended(const api::HttpCall& call) {
  if (invites_retry(call.status())) activity_.on_failure();
  record(call);
}

void ExternalProgram::record(const api::HttpCall& call) {
  const api::Request& request = call.request();
  answers_.record(request, call.status(), call.unmodelled());
  std::string query;
  for (const auto& [name, value] : request.query) {
    query += fmt::format("{}{}={}", query.empty() ? '?' : '&', name, value);
  }
  requests_.add(fmt::format("{:>11.6f} {} {} {}{}\n",
                            to_seconds(simulation_->now().time_since_epoch()),
                            call.status() != 0 ? std::to_string(call.status()) : "---",
                            request.method, request.path, query));
}

bool ExternalProgram::is_starting() const {
  const std::shared_ptr<Incarnation> incarnation = incarnation_.lock();
  return incarnation && !incarnation->has_connected &&
         !simulation_->host(replaced_.process).paused();
}

void ExternalProgram::listen(Duration limit) {
  const std::shared_ptr<Incarnation> incarnation = incarnation_.lock();
  if (incarnation) incarnation->child->set_paused(simulation_->host(replaced_.process).paused());
  runtime_.run(limit);
  if (interruption_.came()) throw std::runtime_error("the run was interrupted");
  if (incarnation) check_on(*incarnation);
}

void ExternalProgram::check_on(Incarnation& incarnation) {
  incarnation.child->poll();
  if (const std::optional<ChildProcess::End>& end = incarnation.child->end()) {
    if (end->failed) give_up(end->how);
    // Its last request may still be in the socket.
    if (!incarnation.ended_at) incarnation.ended_at = activity_.now();
    activity_.touch();
    if (activity_.now() < *incarnation.ended_at + last_request_grace) return;
    give_up(incarnation.has_connected ? "ended by itself, with status 0, before the scenario did"
                                      : "ended, and never connected");
  }
  if (simulation_->host(replaced_.process).paused()) {
    incarnation.connect_by = activity_.now() + connect_within_;
  }
  if (incarnation.has_connected || activity_.now() < incarnation.connect_by) return;
  give_up("never connected within " + stalemate::to_text(connect_within_));
}

void ExternalProgram::give_up(const std::string& cause) const {
  const std::string lines = output_.last_lines();
  throw std::runtime_error(
      fmt::format("the command '{}' {}; {}{}", command_.front(), cause,
                  lines.empty() ? "it printed nothing" : "its last output:", lines));
}

}  // namespace stalemate::program
