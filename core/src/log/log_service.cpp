#include "stalemate/core/log/log_service.hpp"

#include "stalemate/core/log/probes.hpp"

namespace stalemate::core {
namespace {

/// A follower that is further behind than this gets the whole state.
constexpr std::size_t entries_kept = 64;
constexpr std::size_t bytes_kept = 8 << 20;

}  // namespace

LogService::LogService(Process& process, StateMachine& machine, std::size_t voters,
                       Duration election)
    : process_(process), machine_(machine), voters_(voters), election_(election) {
  process.serve<Append>([this](const Append& request) { return append(request); });
  process.serve<ReadIndex>([this](const ReadIndex& request) { return read_index(request); });
  process.serve<TransferLeadership>([this](const auto& request) { return transfer(request); });
  process.accept<Follow>(std::bind_front(&LogService::serve_follower, this));
}

void LogService::seed(const MessagePtr& command) {
  const Answer outcome = machine_.apply(*command, ++last_, ChangePublisher(process_));
  STALEMATE_ASSERT(outcome && followers_.empty());
}

LogService::Session& LogService::advance(const Fence& fence) {
  Session& session = sessions_[fence.server];
  if (fence.incarnation > session.incarnation) session = {fence.incarnation};
  if (fence.incarnation == session.incarnation) {
    session.floor = std::max(session.floor, fence.floor);
    session.closed.insert(fence.abandoned.begin(), fence.abandoned.end());
    session.closed.erase(session.closed.begin(), session.closed.lower_bound(session.floor));
  }
  return session;
}

Status LogService::check_available() const {
  if (voters_ == 0 || leadership_.leader != Address::nobody) return Done{};
  process_.reach(probe::no_leader);
  return Error{Code::unavailable, "no cluster leader"};
}

Result<Appended> LogService::append(const Append& request) {
  Session& session = advance(request.fence);
  if (request.fence.incarnation < session.incarnation || request.number < session.floor ||
      !session.closed.insert(request.number).second) {
    process_.reach(probe::append_fenced);
    return Error{Code::interrupted, "this append is a repeat, or was given up"};
  }
  if (const Status available = check_available(); !available) return available.error();
  if (request.term != 0 && request.term != leadership_.term) {
    process_.reach(probe::deposed_leader_refused);
    return Error{Code::unavailable, "leadership lost"};
  }

  Answer outcome = machine_.apply(*request.command, ++last_, ChangePublisher(process_));
  recent_.push_back(box(LogEntry{last_, request.command}));
  for (const auto& [server, stream] : followers_) stream->send(recent_.back());
  recent_bytes_ += machine_.bytes_in(*request.command);
  while (recent_.size() > entries_kept || recent_bytes_ > bytes_kept) {
    recent_bytes_ -= machine_.bytes_in(*recent_.front()->as<LogEntry>()->command);
    recent_.pop_front();
  }
  return Appended{last_, std::move(outcome)};
}

Result<LogIndex> LogService::read_index(const ReadIndex& request) {
  advance(request.fence);
  if (const Status available = check_available(); !available) return available.error();
  return last_;
}

void LogService::catch_up(Stream& stream, LogIndex applied) const {
  const LogIndex missing = last_ - applied;
  if (missing > 0 && (applied == 0 || missing > recent_.size())) {
    stream.send(box(InstallState{last_, machine_.copy()}));
    return;
  }
  for (std::size_t i = recent_.size() - missing; i < recent_.size(); ++i) stream.send(recent_[i]);
}

Task<> LogService::serve_follower(Follow follow, Stream stream) {
  if (Stream* earlier = std::exchange(followers_[follow.server], &stream)) {
    earlier->close({Code::conflict, "the server has connected again"});
    // It may have restarted, and must not carry on its old term.
    if (leadership_.leader == follow.server) set_leader(Address::nobody);
  }
  catch_up(stream, follow.applied);
  review_leadership();

  static_cast<void>(co_await stream.next());
  const auto entry = followers_.find(follow.server);
  if (entry != followers_.end() && entry->second == &stream) followers_.erase(entry);
  review_leadership();
}

void LogService::review_leadership() {
  if (voters_ == 0) return;
  const bool led = leadership_.leader != Address::nobody;
  if (led && has_quorum() && followers_.contains(leadership_.leader)) return;
  if (led) set_leader(Address::nobody);
  if (has_quorum() && !std::exchange(electing_, true)) process_.spawn(elect(election_));
}

Task<> LogService::elect(Duration delay) {
  co_await process_.sleep(delay);
  electing_ = false;
  if (leadership_.leader == Address::nobody && has_quorum()) set_leader(successor());
}

Address LogService::successor() const {
  const auto next = followers_.upper_bound(last_leader_);
  return (next != followers_.end() ? next : followers_.begin())->first;
}

void LogService::set_leader(Address server) {
  leadership_ = {leadership_.term + 1, server};
  if (server != Address::nobody) {
    if (last_leader_ != Address::nobody) process_.reach(probe::leader_changed);
    last_leader_ = server;
  }
  const MessagePtr news = box(leadership_);
  for (const auto& [follower, stream] : followers_) stream->send(news);
}

Status LogService::transfer(const TransferLeadership& request) {
  if (voters_ == 0 || !has_quorum()) return Error{Code::unavailable, "no quorum"};
  const Address next_leader = request.server == Address::nobody ? successor() : request.server;
  if (!followers_.contains(next_leader))
    return Error{Code::unavailable, "that server is not connected"};
  set_leader(next_leader);
  return Done{};
}

}  // namespace stalemate::core
