#include "stalemate/core/workloads/scheduler.hpp"

#include <algorithm>
#include <ranges>

#include "codec.hpp"
#include "stalemate/core/workloads/probes.hpp"
#include "stored_records.hpp"
#include "workloads/deployment.hpp"
#include "workloads/job_rules.hpp"
#include "workloads/placement.hpp"

namespace stalemate::core {
namespace {

constexpr std::string_view jobs_on_disk = "scheduler/jobs/";

/// The agents whose assignments differ between two states of a job.
std::set<std::string> agents_affected(const Job& before, const Job& after) {
  std::map<std::pair<std::string_view, int>, std::string_view> moved;
  const auto toggle = [&](const Allocation& allocation) {
    const std::pair<std::string_view, int> key{allocation.id, allocation.round};
    if (moved.erase(key) == 0) moved.emplace(key, allocation.agent);
  };
  // Most stay as they were, and in their order.
  auto next = after.allocations.begin();
  for (const Allocation& old : before.allocations) {
    if (next != after.allocations.end() && next->id == old.id && next->round == old.round) {
      ++next;
    } else {
      toggle(old);
    }
  }
  std::for_each(next, after.allocations.end(), toggle);
  std::set<std::string> agents;
  for (const auto& [key, agent] : moved) agents.emplace(agent);
  return agents;
}

Error no_such_job(const FullName& job) {
  return {Code::not_found, "there is no job " + job.text()};
}

}  // namespace

Scheduler::Scheduler(Process& process, std::vector<std::string> agents)
    : process_(process), agents_(std::move(agents)), mutex_(process), timers_changed_(process) {
  for (const auto& [key, bytes] : read_stored(process, jobs_on_disk)) {
    Entry entry{decode_own<Job>(bytes)};
    // Clients could not report while this was down, so each timer gets its whole time again.
    set_timers(entry, true);
    jobs_[entry.job.spec.name] = entry;
  }
  process.serve<RunJob>(std::bind_front(&Scheduler::run_job, this));
  process.serve<StopJob>(std::bind_front(&Scheduler::stop_job, this));
  process.serve<PromoteJob>(std::bind_front(&Scheduler::promote_job, this));
  process.serve<RestartJob>(std::bind_front(&Scheduler::restart_job, this));
  process.serve<ReportAllocation>(std::bind_front(&Scheduler::report, this));
  process.accept<WatchAllocations>(std::bind_front(&Scheduler::serve_client, this));
  process.recovered(jobs_ | std::views::values | std::views::transform(&Entry::job));
  process.spawn(run_timers());
}

Job Scheduler::copy_of(const FullName& name) const {
  const Entry* known = find_in(jobs_, name);
  return known != nullptr ? known->job : Job();
}

Task<Status> Scheduler::run_job(RunJob request) {
  if (const Status valid = validate(request.spec); !valid) co_return valid;
  const Mutex::Lock lock = co_await mutex_.lock();
  Job job = copy_of(request.spec.name);
  if (job.spec == request.spec && job.deployment != DeploymentStatus::cancelled) co_return Done{};
  Deployment(job, agents_, process_).begin(std::move(request.spec));
  co_await commit(std::move(job), false);
  co_return Done{};
}

Task<Status> Scheduler::stop_job(StopJob request) {
  const Mutex::Lock lock = co_await mutex_.lock();
  if (!jobs_.contains(request.job)) co_return no_such_job(request.job);
  Job job = copy_of(request.job);
  if (job.deployment == DeploymentStatus::cancelled) co_return Done{};
  job.deployment = DeploymentStatus::cancelled;
  job.unpromoted = false;
  job.allocations.clear();
  co_await commit(std::move(job), false);
  co_return Done{};
}

Task<Status> Scheduler::promote_job(PromoteJob request) {
  const Mutex::Lock lock = co_await mutex_.lock();
  if (!jobs_.contains(request.job)) co_return no_such_job(request.job);
  Job job = copy_of(request.job);
  Deployment deployment(job, agents_, process_);
  if (!deployment.is_promotable())
    co_return Error{Code::conflict, "the job has no full set of healthy canaries"};
  deployment.promote();
  co_await commit(std::move(job), true);
  co_return Done{};
}

Task<Status> Scheduler::restart_job(RestartJob request) {
  const Mutex::Lock lock = co_await mutex_.lock();
  Job job = copy_of(request.job);
  bool any = false;
  for (Allocation& allocation : job.allocations) {
    if (allocation.failed || (!request.agent.empty() && allocation.agent != request.agent))
      continue;
    ++allocation.round;
    any = true;
  }
  if (!any) co_return Error{Code::not_found, "no such allocation is running"};
  co_await commit(std::move(job), false);
  co_return Done{};
}

// A commit writes the whole job, and a large job's reports come all at once. So whoever gets the
// lock commits all that have come meanwhile.
Task<Status> Scheduler::report(ReportAllocation request) {
  reports_[request.job].push_back(request);
  const Mutex::Lock lock = co_await mutex_.lock();
  const auto waiting = reports_.extract(request.job);
  if (!waiting) co_return Done{};

  Job job = copy_of(request.job);
  bool changed = false;
  bool progress = false;
  for (const ReportAllocation& told : waiting.mapped()) {
    const auto allocation = std::ranges::find(job.allocations, told.allocation, &Allocation::id);
    if (allocation == job.allocations.end()) continue;
    const Health health = allocation->health == Health::unset ? told.health : allocation->health;
    const bool failed = allocation->failed || told.failed;
    const bool judged = std::exchange(allocation->health, health) != health;
    changed = std::exchange(allocation->failed, failed) != failed || judged || changed;
    progress =
        progress || (judged && health == Health::healthy && allocation->version == job.version);
  }
  if (changed) co_await commit(std::move(job), progress);
  co_return Done{};
}

void Scheduler::set_timers(Entry& entry, bool made_progress) {
  Job& job = entry.job;
  // Waiting for a user's promotion is no lack of progress.
  if (job.deployment != DeploymentStatus::running || job.spec.progress_deadline == 0s ||
      Deployment(job, agents_, process_).is_promotable()) {
    entry.progress_due = Instant::max();
  } else if (made_progress || entry.progress_due == Instant::max()) {
    entry.progress_due = process_.now() + job.spec.progress_deadline;
  }
  entry.next_due = entry.progress_due;

  const std::map<std::string, Instant> earlier = std::exchange(entry.replacements_due, {});
  for (const Allocation& allocation : job.allocations) {
    if (!awaits_replacement(job, allocation)) continue;
    const Instant* known = find_in(earlier, allocation.id);
    const Instant due = known != nullptr ? *known : process_.now() + job.spec.reschedule_delay;
    entry.replacements_due[allocation.id] = due;
    entry.next_due = std::min(entry.next_due, due);
  }
  timers_changed_.notify();
}

Task<> Scheduler::run_timers() {
  const auto due_of = [](const auto& entry) { return entry.second.next_due; };
  for (;;) {
    const auto first = std::ranges::min_element(jobs_, {}, due_of);
    const Instant due = first != jobs_.end() ? due_of(*first) : Instant::max();
    if (process_.now() < due) {
      co_await timers_changed_.wait_until(due);
      continue;
    }
    const Mutex::Lock lock = co_await mutex_.lock();
    if (process_.now() >= due_of(*first)) co_await commit(after_timer(first->second), false);
  }
}

Job Scheduler::after_timer(const Entry& entry) const {
  Job job = entry.job;
  for (const auto& [allocation, due] : entry.replacements_due) {
    if (due != entry.next_due) continue;
    process_.reach(probe::allocation_rescheduled);
    reschedule(job, allocation, agents_);
    return job;
  }
  Deployment(job, agents_, process_).fail();
  return job;
}

Task<> Scheduler::commit(Job job, bool made_progress) {
  Deployment(job, agents_, process_).advance();
  co_await process_.write_disk(std::string(jobs_on_disk) + encode(job.spec.name),
                               to_stored(encode(job)));

  const auto [slot, is_new] = jobs_.try_emplace(job.spec.name);
  Entry& entry = slot->second;
  const Job before = std::exchange(entry.job, std::move(job));
  set_timers(entry, made_progress || entry.job.version != before.version);
  process_.publish(is_new ? nullptr : &before, &entry.job);

  for (const std::string& agent : agents_affected(before, entry.job)) {
    const auto [first, last] = clients_.equal_range(agent);
    for (auto client = first; client != last; ++client)
      client->second->send(box(assignment_of(agent)));
  }
}

Assignment Scheduler::assignment_of(const std::string& agent) const {
  Assignment assignment;
  for (const auto& [name, entry] : jobs_) {
    for (const Allocation& allocation : entry.job.allocations) {
      if (allocation.agent == agent) assignment.allocations.push_back(allocation);
    }
  }
  return assignment;
}

Task<> Scheduler::serve_client(WatchAllocations request, Stream stream) {
  stream.send(box(assignment_of(request.agent)));
  const auto client = clients_.emplace(request.agent, &stream);
  static_cast<void>(co_await stream.next());
  clients_.erase(client);
}

}  // namespace stalemate::core
