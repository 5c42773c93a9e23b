#include "stalemate/core/workloads/scheduler.hpp"

#include "codec.hpp"
#include "stalemate/core/probes.hpp"
#include "workloads/deployment.hpp"

namespace stalemate::core {
namespace {

constexpr std::string_view jobs_on_disk = "scheduler/jobs/";

/// The agents whose share of the allocations differs between two states of a job.
std::set<std::string> agents_affected(const Job& before, const Job& after) {
  std::map<std::string_view, std::string_view> moved;
  for (const Job* job : {&before, &after}) {
    for (const Allocation& allocation : job->allocations) {
      if (moved.erase(allocation.id) == 0) moved.emplace(allocation.id, allocation.agent);
    }
  }
  std::set<std::string> agents;
  for (const auto& [id, agent] : moved) agents.emplace(agent);
  return agents;
}

}  // namespace

Scheduler::Scheduler(Process& process, std::vector<std::string> agents)
    : process_(process), agents_(std::move(agents)), mutex_(process), deadlines_changed_(process) {
  for (const auto& [key, bytes] : process.read_disk(jobs_on_disk)) {
    Entry entry{decode_own<Job>(bytes)};
    // Clients could not report while this was down, so a deployment gets its whole time again.
    if (entry.job.deployment == DeploymentStatus::running) {
      entry.progress_due = process.now() + entry.job.spec.progress_deadline;
    }
    jobs_[entry.job.spec.name] = entry;
  }
  process.serve<RunJob>(std::bind_front(&Scheduler::run_job, this));
  process.serve<StopJob>(std::bind_front(&Scheduler::stop_job, this));
  process.serve<ReportHealth>(std::bind_front(&Scheduler::report, this));
  process.accept<WatchAllocations>(std::bind_front(&Scheduler::serve_client, this));
  process.spawn(enforce_deadlines());
}

Task<Status> Scheduler::run_job(RunJob request) {
  if (const Status valid = validate(request.spec); !valid) co_return valid;
  const Mutex::Lock lock = co_await mutex_.lock();
  const Entry* known = find_in(jobs_, request.spec.name);
  Job job = known != nullptr ? known->job : Job();
  if (job.spec == request.spec && job.deployment != DeploymentStatus::cancelled) co_return Done{};
  begin_deployment(job, std::move(request.spec));
  co_await commit(std::move(job), true);
  co_return Done{};
}

Task<Status> Scheduler::stop_job(StopJob request) {
  const Mutex::Lock lock = co_await mutex_.lock();
  const Entry* known = find_in(jobs_, request.job);
  if (known == nullptr) co_return Error{Code::not_found, "there is no job " + request.job.text()};
  if (known->job.deployment == DeploymentStatus::cancelled) co_return Done{};
  Job job = known->job;
  job.deployment = DeploymentStatus::cancelled;
  job.allocations.clear();
  co_await commit(std::move(job), false);
  co_return Done{};
}

Task<Status> Scheduler::report(ReportHealth request) {
  const Mutex::Lock lock = co_await mutex_.lock();
  const Entry* known = find_in(jobs_, request.job);
  Job job = known != nullptr ? known->job : Job();
  const auto allocation =
      std::ranges::find(job.allocations, request.verdict.allocation, &Allocation::id);
  if (allocation == job.allocations.end() || allocation->health != Health::unset) co_return Done{};
  allocation->health = request.verdict.health;
  const bool progress = allocation->health == Health::healthy && allocation->version == job.version;
  co_await commit(std::move(job), progress);
  co_return Done{};
}

Task<> Scheduler::enforce_deadlines() {
  const auto due_of = [](const auto& entry) { return entry.second.progress_due; };
  for (;;) {
    const auto first = std::ranges::min_element(jobs_, {}, due_of);
    const Instant due = first != jobs_.end() ? due_of(*first) : Instant::max();
    if (process_.now() < due) {
      co_await deadlines_changed_.wait_until(due);
      continue;
    }
    const Mutex::Lock lock = co_await mutex_.lock();
    if (process_.now() < due_of(*first)) continue;
    process_.reach(probe::deployment_failed);
    Job job = first->second.job;
    job.deployment = DeploymentStatus::failed;
    co_await commit(std::move(job), false);
  }
}

Task<> Scheduler::commit(Job job, bool made_progress) {
  advance_deployment(job, agents_, process_);
  co_await process_.write_disk(std::string(jobs_on_disk) + encode(job.spec.name), encode(job));

  const auto [slot, is_new] = jobs_.try_emplace(job.spec.name);
  Entry& entry = slot->second;
  const Job before = std::exchange(entry.job, std::move(job));
  if (entry.job.deployment != DeploymentStatus::running) {
    entry.progress_due = Instant::max();
  } else if (made_progress) {
    entry.progress_due = process_.now() + entry.job.spec.progress_deadline;
  }
  deadlines_changed_.notify();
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
