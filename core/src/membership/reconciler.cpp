#include "membership/reconciler.hpp"

#include "stalemate/core/catalog/probes.hpp"
#include "stalemate/core/membership/timers.hpp"
#include "stalemate/runtime/backoff.hpp"

namespace stalemate::core {
namespace {

/// Enough that a large cluster's members are all listed soon after it starts.
constexpr std::size_t most_writes_at_once = 64;

Check liveness(CheckStatus status) {
  const bool is_alive = status == CheckStatus::passing;
  return {.id = std::string(liveness_check),
          .name = "Serf Health Status",
          .status = status,
          .details = CheckDetails{.output = is_alive ? "Agent alive and reachable"
                                                     : "Agent not live or unreachable"}};
}

}  // namespace

MemberReconciler::MemberReconciler(const Leader& leader, Address gossip)
    : leader_(leader), woken_(leader.process), tasks_(leader.process) {
  tasks_.spawn(follow_gossip(gossip));
  tasks_.spawn(run());
}

void MemberReconciler::spare_agentless_nodes() {
  sparing_until_ = leader_.process.now() + reconcile_interval;
}

Task<> MemberReconciler::follow_gossip(Address gossip) {
  Process& process = leader_.process;
  Backoff backoff(200ms);
  for (;;) {
    Stream stream = process.open(gossip, WatchMembers{});
    const Instant opened = process.now();
    while (const Answer message = co_await stream.next()) {
      take(*(*message)->as<MemberNews>(), !std::exchange(hears_gossip_, true));
    }
    hears_gossip_ = false;
    co_await process.sleep(backoff.next_after(process.now() - opened));
  }
}

void MemberReconciler::take(const MemberNews& news, bool is_everyone) {
  if (is_everyone) {
    members_.clear();
    next_full_pass_ = Instant::min();
  }
  for (const Member& member : news.changed) {
    members_[*pending_.insert(fold_case(member.name)).first] = member;
  }
  for (const std::string& name : news.forgotten) members_.erase(*pending_.insert(name).first);
  woken_.notify();
}

void MemberReconciler::want_everything() {
  for (const auto& [name, member] : members_) pending_.insert(name);
  // The cluster's own nodes sort first.
  for (const auto& [key, node] : leader_.tables().nodes) {
    if (!key.peer.empty()) break;
    if (!members_.contains(key.name) && is_managed(node)) pending_.insert(key.name);
  }
}

Task<> MemberReconciler::run() {
  Process& process = leader_.process;
  Backoff backoff(1s);
  for (;;) {
    while (!hears_gossip_ || (pending_.empty() && process.now() < next_full_pass_)) {
      co_await woken_.wait_until(hears_gossip_ ? next_full_pass_ : Instant::max());
    }
    Status outcome = co_await leader_.replica.barrier();
    if (outcome && process.now() >= next_full_pass_) {
      next_full_pass_ = process.now() + reconcile_interval;
      want_everything();
    }
    if (outcome) outcome = co_await reconcile_pending();
    if (outcome) {
      backoff.reset();
    } else {
      co_await process.sleep(backoff.next());
    }
  }
}

// One member's failure must not hold up the others. It is tried again in the next round.
Task<Status> MemberReconciler::reconcile_pending() {
  Round round{std::exchange(pending_, {})};
  Scope workers(leader_.process);
  round.workers = std::min(round.names.size(), most_writes_at_once);
  for (std::size_t i = 0; i < round.workers; ++i) workers.spawn(work(&round));
  while (round.workers > 0) co_await woken_.wait();
  co_return round.outcome;
}

Task<> MemberReconciler::work(Round* round) {
  while (!round->names.empty()) {
    std::string name = std::move(round->names.extract(round->names.begin()).value());
    if (const Status reconciled = co_await reconcile(name); !reconciled) {
      round->outcome = reconciled;
      pending_.insert(std::move(name));
    }
  }
  --round->workers;
  woken_.notify();
}

bool MemberReconciler::is_managed(const Node& node) const {
  return node.has_agent || leader_.catalog.liveness_of(node.key()) != nullptr;
}

Task<Status> MemberReconciler::reconcile(std::string name) {
  const Member* member = find_in(members_, name);
  if (member != nullptr && member->state == MemberState::alive) {
    co_return co_await register_alive(*member);
  }
  // What is not listed stays so: a failed member's ID may since have moved to another name.
  const Node* node = find_in(leader_.tables().nodes, {"", name});
  if (node == nullptr || !is_managed(*node)) co_return Done{};
  if (member != nullptr && member->state == MemberState::failed) {
    const Check* check = leader_.catalog.liveness_of(node->key());
    if (check != nullptr && check->status == CheckStatus::critical) co_return Done{};
    leader_.process.reach(probe::member_marked_failed);
    co_return co_await mark_dead(*node);
  }
  if (member == nullptr && !node->has_agent && leader_.process.now() < sparing_until_)
    co_return Done{};
  leader_.process.reach(member != nullptr ? probe::member_deregistered : probe::node_reaped);
  co_return co_await leader_.write(Deregister{.node = name, .node_created = node->stamps.created});
}

// If the node has been renamed meanwhile, this must not bring its old name back.
Task<Status> MemberReconciler::mark_dead(Node node) {
  const CatalogIndex created = node.stamps.created;
  // GCC 13 crashes on a braced list of these inside a co_await.
  std::vector<Check> checks{liveness(CheckStatus::critical)};
  co_return co_await leader_.write(Register{.node = std::move(node),
                                            .checks = std::move(checks),
                                            .skip_node_update = true,
                                            .node_created = created});
}

Task<Status> MemberReconciler::register_alive(Member member) {
  Register wanted{.node = member.node()};
  const NodeKey key = wanted.node.key();
  const CatalogTables& tables = leader_.tables();
  const Node* holder = find_in(tables.nodes, key);
  const Check* check = leader_.catalog.liveness_of(key);
  bool listed = same_content(holder, wanted.node) && check != nullptr &&
                check->status == CheckStatus::passing && check->instance.empty();
  if (member.is_server) {
    const std::string name(server_service);
    wanted.instance = {.node = member.name,
                       .ns = std::string(default_namespace),
                       .id = name,
                       .service = name,
                       .port = server_port};
    listed =
        listed && same_content(find_in(tables.instances, wanted.instance->key()), *wanted.instance);
  }
  if (listed) co_return Done{};
  wanted.checks = {liveness(CheckStatus::passing)};

  // Gossip says that this name is the member's, so another ID under it is dead, whatever its
  // liveness check says. Nothing else would ever turn that check critical.
  const bool usurped =
      holder != nullptr && holder->id != member.id && leader_.catalog.guards_name(key);
  if (usurped && leader_.process.tracing()) {
    leader_.process.log_about(*holder,
                              "has the live member {}; the catalog has {}, and shows it alive",
                              wanted.node.describe(), holder->describe());
  }
  if (usurped && !leader_.defects.restore_keeps_dead_nodes) {
    leader_.process.reach(probe::dead_node_gave_way);
    if (const Status marked = co_await mark_dead(*holder); !marked) co_return marked;
  }
  co_return co_await leader_.write(std::move(wanted));
}

}  // namespace stalemate::core
