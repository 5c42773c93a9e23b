// Faults in the registration of a workload's checks. All change the messages between an agent and
// its client, or an outside program, and neither process knows.
#include "stalemate/records/agent_requests.hpp"
#include "stalemate/sim/fault.hpp"
#include "workloads/workloads.hpp"

namespace stalemate::world {
namespace {

using Leg = sim::Transit::Leg;

class RegistrationFault : public sim::Fault {
 public:
  RegistrationFault(Stage& stage, const Value& args)
      : agent_(stage.address(args["agent"].text(), args["cluster"].text())),
        client_(stage.address(client_name(args["agent"].text()), args["cluster"].text())),
        check_(args["check"].text()),
        service_(args["service"].text()),
        program_(stage.layout().program()) {}

  std::vector<sim::Hindrance> hindrances() const override {
    if (program_ == Address::nobody) return {{client_}};
    return {{client_}, {program_}};
  }

 protected:
  Address agent() const { return agent_; }
  bool aims_at(const core::CheckDefinition& check, const std::string& service) const {
    return (check_.empty() || check_ == check.name) && (service_.empty() || service_ == service);
  }

  /// The body, if this is a message of that type on that leg between a client and the agent.
  template <class Body>
  const Body* body_of(const sim::Transit& transit, Leg leg) const {
    const bool is_programs =
        transit.caller() == program_ && (transit.from == agent_ || transit.to == agent_);
    if (transit.leg != leg || (transit.caller() != client_ && !is_programs)) return nullptr;
    return transit.body ? transit.body->as<Body>() : nullptr;
  }

 private:
  Address agent_;
  Address client_;
  std::string check_;
  std::string service_;
  Address program_;
};

/// With a delay, each new check is unlisted for that long. With none, every check is.
class UnlistedChecks : public RegistrationFault {
 public:
  UnlistedChecks(Stage& stage, const Value& args)
      : RegistrationFault(stage, args),
        simulation_(stage.simulation()),
        scheduler_(
            ledger_of(stage).get<ledger::WorkloadLedger>().clusters.at(args["cluster"].text())),
        local_state_(catalog_ledger(stage)
                         .clusters.at(args["cluster"].text())
                         .agents.at(args["agent"].text())
                         .services),
        delay_(args["delay"].given() ? args["delay"].duration() : forever) {
    simulation_.feed().on_change<core::LocalService>(
        [this](const auto& change) { on_registration(change); });
  }

  void begin() override {
    on_ = true;
    if (delay_ != forever) return;
    for (const auto& [key, service] : local_state_)
      on_registration({.after = &service, .holder = agent()});
  }
  void end() override {
    on_ = false;
    for (auto& [key, until] : hidden_until_) cut_short(key, until);
    hidden_by_id_until_.clear();
  }

  void intercept(sim::Transit& transit) override {
    hide_from_allocation(transit);
    hide_from_http(transit);
  }

 private:
  /// An allocation and a probe target.
  using CheckKey = std::pair<std::string, std::string>;

  /// The HTTP API makes each of its listings from a description of the whole agent.
  void hide_from_http(sim::Transit& transit) {
    const auto* records = body_of<core::NodeRecords>(transit, Leg::answer);
    if (records == nullptr || transit.request.as<core::DescribeAgent>() == nullptr) return;
    core::NodeRecords shown = *records;
    const std::size_t left_out = std::erase_if(shown.checks, [&](const core::Check& check) {
      const Instant* until = core::find_in(hidden_by_id_until_, {check.ns, check.id});
      return until != nullptr && simulation_.now() < *until;
    });
    if (left_out == 0) return;
    transit.body = box(std::move(shown));
    strike();
  }

  void hide_from_allocation(sim::Transit& transit) {
    const auto* listed = body_of<std::vector<core::ListedCheck>>(transit, Leg::answer);
    if (listed == nullptr) return;
    const std::string& allocation = transit.request.as<core::ListChecks>()->allocation;
    std::vector<core::ListedCheck> shown = *listed;
    const std::size_t left_out = std::erase_if(shown, [&](const core::ListedCheck& check) {
      const Instant* until = core::find_in(hidden_until_, {allocation, check.definition.target});
      return until != nullptr && simulation_.now() < *until;
    });
    if (left_out == 0) return;
    transit.body = box(std::move(shown));
    strike();
  }

  void on_registration(const ChangeOf<core::LocalService>& change) {
    if (!on_ || change.holder != agent() || change.after == nullptr) return;
    for (const core::CheckDefinition& check : change.after->checks) {
      const bool is_new =
          change.before == nullptr || std::ranges::count(change.before->checks, check) == 0;
      if (!is_new || !aims_at(check, change.after->service)) continue;
      const CheckKey key{change.after->allocation, check.target};
      Instant& until = hidden_until_.try_emplace(key, Instant::min()).first->second;
      cut_short(key, until);
      until = delay_ == forever ? Instant::max() : simulation_.now() + delay_;
      count_hiders(key, until, +1);
      // To report a result is not to register the check again.
      const bool is_known =
          change.before != nullptr &&
          std::ranges::count(change.before->checks, check.id, &core::CheckDefinition::id) > 0;
      if (!is_known) hidden_by_id_until_[{change.after->ns, check.id}] = until;
    }
  }

  void cut_short(const CheckKey& key, Instant& until) {
    count_hiders(key, std::exchange(until, Instant::min()), -1);
  }

  /// Faults may overlap, so the ledger counts how many hide a check at each moment.
  void count_hiders(const CheckKey& key, Instant until, int change) {
    auto& allocations = scheduler_.allocations;
    const auto allocation = allocations.find(key.first);
    if (allocation == allocations.end() || until <= simulation_.now()) return;
    allocation->second.checks[key.second].hiders.add(simulation_.now(), until, change);
  }

  sim::Simulation& simulation_;
  ledger::SchedulerLedger& scheduler_;
  const core::LocalServices& local_state_;
  Duration delay_;
  bool on_ = false;
  std::map<CheckKey, Instant> hidden_until_;
  std::map<core::FullName, Instant> hidden_by_id_until_;
};

class LostRegistration : public RegistrationFault {
 public:
  using RegistrationFault::RegistrationFault;

  void intercept(sim::Transit& transit) override {
    const auto* request = body_of<core::AddService>(transit, Leg::request);
    if (request == nullptr) return;
    core::AddService stripped = *request;
    const auto is_lost = [&](const auto& check) {
      return aims_at(check, request->service.service);
    };
    if (std::erase_if(stripped.service.checks, is_lost) == 0) return;
    transit.body = box(std::move(stripped));
    strike();
  }
};

}  // namespace

void declare_registration_faults(sim::WorldType& world) {
  const Param agent =
      param::reference("agent", "The agent.", sim::names_in_cluster(listed_agent_sort)).required();
  const Param check = check_name_param("check", "Only checks of this name.");
  const Param service = service_param("Only checks of this service.");
  world.add_fault({"slow-check-registration",
                   "Keep a workload's new checks out of the agent's listing for a while.",
                   workloads_subsystem, agents_feature, 4},
                  {cluster_param(), agent,
                   param::duration("delay", "How long after its registration a check is listed.")
                       .required()
                       .pool({5s, 1s, 20s}),
                   check, service},
                  sim::make_fault<UnlistedChecks>);
  world.add_fault(
      {"hide-checks", "Keep a workload's checks out of the agent's listing, old and new.",
       workloads_subsystem, agents_feature},
      {cluster_param(), agent, check, service}, sim::make_fault<UnlistedChecks>);
  world.add_fault({"lose-check-registration",
                   "Have the agent accept a workload's services without their checks.",
                   workloads_subsystem, agents_feature},
                  {cluster_param(), agent, check, service}, sim::make_fault<LostRegistration>);
}

}  // namespace stalemate::world
