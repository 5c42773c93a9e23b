#include "support/lease_service.hpp"

namespace stalemate::toy {

LeaseServer::LeaseServer(Process& process, bool forgets_grants)
    : process_(process), forgets_grants_(forgets_grants) {
  for (const auto& [lease, worker] : process.read_disk("")) {
    process.reach(lease_recovered);
    holders_.by_lease[lease] = worker;
    // The clock means nothing after a restart, so assume that the lease was just renewed.
    expiries_[lease] = process.now() + lease_length;
  }
  process.serve<Acquire>([this](const Acquire& request) { return grant(request); });
  process.serve<Stamp>([this](const Stamp& stamp) -> Status {
    stamps_.push_back({stamp.name, process_.wall_time()});
    return Done{};
  });
  process.accept<WatchLeases>([this](const WatchLeases& /*opening*/, Stream stream) {
    return serve_watch(std::move(stream));
  });
}

Task<Status> LeaseServer::grant(Acquire request) {
  std::string& holder = holders_.by_lease[request.lease];
  if (holder != request.worker) {
    if (!holder.empty() && expiries_[request.lease] > process_.now()) {
      process_.reach(lease_refused);
      co_return Error{Code::in_use, holder + " holds it"};
    }
    holder = request.worker;
    changed_.notify();
  }
  expiries_[request.lease] = process_.now() + lease_length;
  if (!forgets_grants_) co_await process_.write_disk(request.lease, request.worker);
  co_return Done{};
}

Task<> LeaseServer::serve_watch(Stream stream) {
  while (true) {
    stream.send(box(holders_));
    co_await changed_.wait();
  }
}

Worker::Worker(Process& process, std::string name, Address server)
    : process_(process), name_(std::move(name)), server_(server) {
  process.serve<Want>([this](const Want& want) -> Status {
    if (!want.wanted) {
      if (renewals_.erase(want.lease) == 0) return Error{Code::not_found, "it is not wanted"};
      return Done{};
    }
    const auto [renewal, added] = renewals_.try_emplace(want.lease, process_);
    if (added) renewal->second.spawn(keep(want.lease));
    return Done{};
  });
  process.serve<Stamp>([this](const Stamp& stamp) { return pass_on(stamp); });
}

Task<> Worker::keep(std::string lease) {
  while (true) {
    // Counted from the asking, the claim ends before the server's grant does.
    const Claim claim{lease, name_, process_.now() + lease_length};
    if (co_await process_.call(server_, Acquire{lease, name_}, renewal_period)) {
      const auto old = claims_.find(lease);
      process_.publish(old == claims_.end() ? nullptr : &old->second, &claim);
      claims_[lease] = claim;
    }
    co_await process_.sleep(renewal_period);
  }
}

Task<Status> Worker::pass_on(Stamp stamp) {
  co_return co_await process_.call(server_, std::move(stamp), 3s);
}

Observer::Observer(Process& process, Address server, bool never_reconnects) : process_(process) {
  process.spawn(watch(server, never_reconnects));
}

Task<> Observer::watch(Address server, bool never_reconnects) {
  while (true) {
    Stream stream = process_.open(server, WatchLeases{});
    while (const Answer input = co_await stream.next()) holders_ = *(*input)->as<Holders>();
    if (never_reconnects) co_return;
    co_await process_.sleep(1s);
  }
}

}  // namespace stalemate::toy
