#include "node.hpp"

#include <functional>
#include <utility>

namespace primary {

using stalemate::Code;
using stalemate::Error;
using stalemate::Result;
using stalemate::Status;
using stalemate::Task;

std::string Lease::describe() const {
  if (epoch == 0) return "none";
  return fmt::format("epoch {}; until {:.3f}s by its clock", epoch, stalemate::to_seconds(until));
}

Node::Node(stalemate::Process& process, Config config)
    : process_(process),
      config_(std::move(config)),
      clock_{process, config_.uses_wall_clock},
      lease_{config_.name} {
  process.serve<Get>([this](const Get& request) { return get(request); });
  process.serve<Put>(std::bind_front(&Node::put, this));
  process.spawn(keep_lease());
}

Task<> Node::keep_lease() {
  for (;;) {
    // The server's lease begins after the request has left, and a reply may be of any age.
    const stalemate::Duration asked = clock_.now();
    const Result<Epoch> epoch =
        co_await process_.call(config_.lease_server, Acquire{config_.name}, lease_call_timeout);
    if (epoch) {
      const Lease before = std::exchange(lease_, {config_.name, *epoch, asked + lease_length});
      process_.publish(&before, &lease_);
    }
    if (epoch && *epoch != opened_) {
      Result<Entries> entries =
          co_await process_.call(config_.store, Open{*epoch}, lease_call_timeout);
      if (entries) {
        entries_ = std::move(*entries);
        opened_ = *epoch;
      }
    }
    co_await process_.sleep(renewal_period);
  }
}

Result<std::optional<std::string>> Node::get(const Get& request) const {
  if (!is_primary()) return Error{Code::unavailable, config_.name + " is not the primary"};
  const auto found = entries_.find(request.key);
  if (found == entries_.end()) return std::optional<std::string>();
  process_.note_read(found->second);
  return found->second.value;
}

// A write that fails may be in the log all the same. It then takes effect when the log is next
// opened, unless a later one has replaced it.
Task<Status> Node::put(Put request) {
  if (!is_primary()) co_return Error{Code::unavailable, config_.name + " is not the primary"};
  const Entry entry{request.key, request.value, request.request, opened_};
  const Status stored = co_await process_.call(config_.store, Append{entry}, append_timeout);
  if (!stored) co_return Error{Code::interrupted, stored.error().message};
  // Answers may overtake one another.
  if (entries_[entry.key].request < entry.request) entries_[entry.key] = entry;
  co_return stalemate::Done{};
}

}  // namespace primary
