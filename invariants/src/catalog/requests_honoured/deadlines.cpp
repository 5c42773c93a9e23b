// What an agent does of its own accord: it expires TTL checks, and removes services that fail.
#include "catalog/catalog_checker.hpp"
#include "catalog/requests_honoured/registrations.hpp"
#include "stalemate/records/agent_requests.hpp"

namespace stalemate::invariants {
namespace {

constexpr Duration least_time_to_removal = 60s;
/// For the disk write of an expiry that has just fallen due.
constexpr Duration expiry_slack = 1s;

/// The times are the checker's own, and never the deadlines that the agent has stored.
class Deadlines : public CatalogChecker {
 public:
  Deadlines(const ledger::Ledger& ledger, sim::Referee& referee) : CatalogChecker(ledger, referee) {
    watch(&Deadlines::on_change);
    referee.feed().on_call([this](const sim::SentCall& call) { on_call(call); });
    referee.feed().on_answer([this](const sim::AnsweredCall& answered) { on_answer(answered); });
  }

  void promptly() override { check_expired(false); }
  void at_rest() override { check_expired(true); }

 private:
  using CheckKey = std::pair<Address, core::FullName>;

  struct History {
    /// Its TTL started no sooner than this, and no later than `touched`.
    Instant renewed = Instant::min();
    Instant touched = Instant::min();
    Instant critical_since = Instant::max();
    Instant first_probed = Instant::max();
  };

  struct Renewal {
    MessagePtr request;
    Instant sent;
    core::FullName check;
  };

  History& history_of(Address agent, const std::string& ns, const std::string& id) {
    return histories_[{agent, {ns, core::fold_case(id)}}];
  }

  void on_call(const sim::SentCall& call) {
    if (call.from != ledger().user) return;
    const auto renews = [&](const std::string& ns, const std::string& id) {
      renewals_.push_back({call.owner, referee().now(), {ns, id}});
    };
    if (const auto* update = call.request.as<core::UpdateCheck>()) {
      renews(update->id.ns, update->id.name);
    } else if (const auto* one = call.request.as<core::AddCheck>()) {
      renews(one->service.name.empty() ? core::own_node_key().ns : one->service.ns, one->check.id);
    } else if (const auto* all = call.request.as<core::AddService>()) {
      const core::LocalService service = with_agent_defaults(all->service);
      for (const auto& check : service.checks) renews(service.ns, check.id);
    }
  }

  void on_answer(const sim::AnsweredCall& answered) {
    if (answered.call.caller != ledger().user) return;
    std::erase_if(renewals_, [&](const Renewal& renewal) {
      if (renewal.request != answered.call.request) return false;
      Instant& renewed = history_of(answered.server, renewal.check.ns, renewal.check.name).renewed;
      if (answered.answer) renewed = std::max(renewed, renewal.sent);
      return true;
    });
  }

  void on_change(const ChangeOf<core::LocalService>& change) {
    const bool by_itself = change.writer.process == change.holder;
    if (change.after == nullptr) {
      if (by_itself) check_removal(change.holder, *change.before);
      return;
    }
    const Instant now = referee().now();
    for (const core::CheckDefinition& check : change.after->checks) {
      if (check.report->ttl == 0s && !check.probe_request) continue;
      History& history = history_of(change.holder, change.after->ns, check.id);
      if (check.is_probed()) {
        history.first_probed = std::min(history.first_probed, now);
        continue;
      }
      history.critical_since = check.report->status == core::CheckStatus::critical
                                   ? std::min(history.critical_since, now)
                                   : Instant::max();
      if (!by_itself) {
        history.touched = now;
      } else if (std::ranges::count(change.before->checks, check) == 0) {
        referee().premise_held();
        // A deadline outlasts a restart as a time of day, which a skewed clock may bring forward.
        if (now < history.renewed + check.report->ttl && !referee().is_disturbed(change.holder)) {
          report("a check expired before its TTL was over", *change.after,
                 fmt::format("{} as it was, for {}", check.id, to_text(check.report->ttl)));
        }
      }
    }
  }

  void check_removal(Address agent, const core::LocalService& service) {
    referee().premise_held();
    const auto has_failed_long = [&](const core::CheckDefinition& check) {
      const Duration after = check.report->deregister_after;
      const Instant start = referee().now() - std::max(after, least_time_to_removal);
      if (after <= 0s) return false;
      const History& history = history_of(agent, service.ns, check.id);
      return check.is_probed() ? probe_has_failed(agent, check, history.first_probed, start)
                               : history.critical_since <= start;
    };
    if (service.is_node() || std::ranges::none_of(service.checks, has_failed_long))
      report("an agent removed a service that had not failed for long enough", service, "it kept");
  }

  /// Null if the machine has never said what the check's probe finds.
  const ledger::Timeline<core::CheckStatus>* results_of(Address agent,
                                                        const core::CheckDefinition& check) const {
    for (const auto& [name, cluster] : catalog().clusters) {
      const bool holds_agent = std::ranges::any_of(
          cluster.agents, [&](const auto& entry) { return entry.second.process == agent; });
      if (holds_agent) return core::find_in(cluster.probes, check.target);
    }
    return nullptr;
  }

  /// Whether the probe has been critical since `start`. An agent that a fault has held up may not
  /// have heard of a recovery, so then it is enough that the probe failed no later than `start`.
  bool probe_has_failed(Address agent, const core::CheckDefinition& check, Instant first_probed,
                        Instant start) const {
    const auto* results = results_of(agent, check);
    if (results == nullptr || first_probed > start) return false;
    return referee().is_disturbed(agent)
               ? was_ever(*results, true, first_probed, start)
               : !was_ever(*results, false, start, referee().now() - expiry_slack);
  }

  /// By rest, every deadline has passed.
  void check_expired(bool rested) {
    for (const auto& [name, cluster] : catalog().clusters) {
      for (const auto& [agent_name, agent] : cluster.agents) {
        if (rested ? referee().excuses(agent.process) : referee().is_disturbed(agent.process))
          continue;
        for (const auto& [key, service] : agent.services)
          check_service(agent.process, service, rested);
      }
    }
  }

  void check_service(Address agent, const core::LocalService& service, bool rested) {
    for (const core::CheckDefinition& check : service.checks) {
      const core::CheckReport& terms = *check.report;
      if (rested && check.is_probed() && terms.deregister_after > 0s && !service.is_node()) {
        const auto* results = results_of(agent, check);
        referee().premise_held();
        if (results != nullptr && results->latest() == core::CheckStatus::critical)
          report("a service outlived the check that was to remove it", service, "it removed");
      }
      if (terms.ttl == 0s) continue;
      const Instant due = history_of(agent, service.ns, check.id).touched + terms.ttl;
      if (referee().now() < due + expiry_slack) continue;
      referee().premise_held();
      if (terms.status != core::CheckStatus::critical) {
        report("a check outlived its TTL", service, check.id + " critical");
      } else if (rested && terms.deregister_after > 0s && !service.is_node()) {
        report("a service outlived the check that was to remove it", service, "it removed");
      }
    }
  }

  void report(std::string what, const core::LocalService& service, std::string expected) {
    referee().report({std::move(what), {key_of(service)}, std::move(expected), service.describe()});
  }

  std::map<CheckKey, History> histories_;
  std::vector<Renewal> renewals_;
};

}  // namespace

std::unique_ptr<sim::Checker> watch_deadlines(const ledger::Ledger& ledger, sim::Referee& referee) {
  return make<Deadlines>(ledger, referee);
}

}  // namespace stalemate::invariants
