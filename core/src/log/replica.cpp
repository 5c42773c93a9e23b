#include "stalemate/core/log/replica.hpp"

#include "stalemate/core/log/probes.hpp"
#include "stalemate/runtime/backoff.hpp"

namespace stalemate::core {
namespace {

/// Well inside a client's own timeout, so that the client hears why its request failed.
constexpr Duration log_timeout = 2s;

}  // namespace

/// An append that is on its way. Unless it is answered, even cancelling its task abandons it.
class Replica::OpenAppend {
 public:
  explicit OpenAppend(Replica& replica) : replica_(replica), number_(replica.next_number_++) {
    replica.open_.insert(number_);
  }
  OpenAppend(const OpenAppend&) = delete;
  OpenAppend& operator=(const OpenAppend&) = delete;
  ~OpenAppend() {
    replica_.open_.erase(number_);
    if (!answered_) replica_.abandoned_.push_back(number_);
  }

  std::uint64_t number() const { return number_; }
  void answered() { answered_ = true; }

 private:
  Replica& replica_;
  std::uint64_t number_;
  bool answered_ = false;
};

Replica::Replica(Process& process, Address log, StateMachine& machine, Hooks hooks)
    : process_(process),
      log_(log),
      machine_(machine),
      hooks_(std::move(hooks)),
      progress_(process) {
  process.spawn(follow());
}

Task<> Replica::follow() {
  Backoff backoff(100ms);
  for (;;) {
    Stream stream = process_.open(log_, Follow{process_.address(), applied_});
    const Instant opened = process_.now();
    while (const Answer message = co_await stream.next()) take(**message);
    set_leadership({});
    co_await process_.sleep(backoff.next_after(process_.now() - opened));
  }
}

void Replica::take(const Message& message) {
  if (const auto* entry = message.as<LogEntry>()) {
    STALEMATE_ASSERT(entry->index == applied_ + 1);
    applied_ = entry->index;
    hooks_.applied(*entry->command, machine_.apply(*entry->command, applied_, ChangePublisher()));
  } else if (const auto* install = message.as<InstallState>()) {
    process_.reach(probe::state_installed);
    applied_ = install->index;
    machine_.assign(*install->state);
    hooks_.installed();
  } else {
    set_leadership(*message.as<Leadership>());
  }
  progress_.notify();
}

void Replica::set_leadership(const Leadership& leadership) {
  const Term term = leadership.leader == process_.address() ? leadership.term : 0;
  if (std::exchange(leading_term_, term) != term) hooks_.leadership_changed();
}

Fence Replica::fence() {
  const std::uint64_t floor = open_.empty() ? next_number_ : *open_.begin();
  std::erase_if(abandoned_, [floor](std::uint64_t number) { return number < floor; });
  return {process_.address(), process_.ports().incarnation(), floor, abandoned_};
}

Task<Status> Replica::reach(LogIndex index) {
  const Instant deadline = process_.now() + log_timeout;
  while (applied_ < index) {
    if (!co_await progress_.wait_until(deadline)) {
      process_.reach(probe::server_lagged);
      co_return Error{Code::timeout, "this server is behind the log"};
    }
  }
  co_return Done{};
}

Task<Answer> Replica::append(MessagePtr command, Term term, std::source_location location) {
  std::optional<OpenAppend> open(std::in_place, *this);
  Append request{fence(), open->number(), term, std::move(command)};
  Result<Appended> appended =
      co_await process_.call(log_, std::move(request), log_timeout, location);
  if (appended) open->answered();
  open.reset();
  if (!appended) co_return appended.error();
  if (const Status reached = co_await reach(appended->index); !reached) co_return reached.error();
  co_return std::move(appended->outcome);
}

Task<Status> Replica::barrier() {
  const Result<LogIndex> index = co_await process_.call(log_, ReadIndex{fence()}, log_timeout);
  if (!index) co_return index.error();
  co_return co_await reach(*index);
}

}  // namespace stalemate::core
