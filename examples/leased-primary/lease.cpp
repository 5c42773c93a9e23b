#include "lease.hpp"

namespace primary {

// Each start has epochs of its own, above those of all earlier starts.
LeaseServer::LeaseServer(stalemate::Process& process, bool uses_wall_clock)
    : clock_{process, uses_wall_clock},
      epoch_(Epoch{process.ports().incarnation()} * 1'000'000'000),
      expiry_(clock_.now() + lease_length) {
  process.serve<Acquire>([this](const Acquire& request) { return acquire(request); });
}

stalemate::Result<Epoch> LeaseServer::acquire(const Acquire& request) {
  if (request.node != holder_) {
    if (clock_.now() < expiry_) {
      return stalemate::Error{stalemate::Code::conflict, "the lease is taken"};
    }
    holder_ = request.node;
    ++epoch_;
  }
  expiry_ = clock_.now() + lease_length;
  return epoch_;
}

}  // namespace primary
