// A plain reconcile function that makes blocking calls. It touches only the ports and core parts.
#include "gateway_controller.hpp"

namespace gateways {

using core::Preconditions;
using stalemate::Code;
using stalemate::Done;
using stalemate::Status;

namespace {

/// Fencing tokens must reach the cloud in order.
constexpr std::size_t workers = 1;

/// With the UID in it, a new Gateway never takes over the address of a namesake.
std::string address_for(const core::Object& gateway) {
  return gateway.spec.as<GatewaySpec>().region + "-" + to_text(gateway.uid);
}

}  // namespace

GatewayController::GatewayController(stalemate::Process& process,
                                     std::vector<stalemate::Address> api_servers,
                                     stalemate::Address cloud, bool records_late)
    : cloud_(cloud),
      records_late_(records_late),
      api_(process, std::move(api_servers)),
      queue_(process, workers,
             [this, &process](const core::ObjectKey& key) {
               return run_blocking(process,
                                   [this, key](Blocking& io) { return reconcile(io, key); });
             }),
      gateways_(api_, gateway_kind, [this](const core::Object*, const core::Object* gateway) {
        if (gateway != nullptr) queue_.add(gateway->key);
      }) {
  queue_.start_after({&gateways_});
}

// Every write is conditional on the version that was read, so a stale cache costs only a retry.
Status GatewayController::reconcile(Blocking& io, const core::ObjectKey& key) {
  core::ObjectPtr gateway = gateways_.get(key.name);
  if (!gateway) return Done{};
  if (!gateway->has_finalizer(gateway_finalizer)) {
    if (gateway->deleted) return Done{};
    const auto hold = [](core::Object& edited) {
      edited.finalizers.emplace_back(gateway_finalizer);
    };
    Status held =
        write(io, gateway, core::PatchObject{key, Preconditions::unchanged(*gateway), hold});
    if (!held) return held;
  }

  const std::string wanted = gateway->deleted ? "" : address_for(*gateway);
  if (gateway->status.as<GatewayStatus>().address != wanted) {
    if (Status released = release(io, gateway); !released) return released;
  }
  if (!gateway->deleted) return reserve(io, gateway, wanted);
  return write(io, gateway,
               remove_finalizer(*gateway, Preconditions::unchanged(*gateway), gateway_finalizer));
}

Status GatewayController::reserve(Blocking& io, core::ObjectPtr& gateway,
                                  const std::string& address) {
  // The repair: write down what may come to exist, before it can.
  if (!records_late_) {
    if (Status recorded = record(io, gateway, address); !recorded) return recorded;
  }
  const core::CloudResource resource{
      {core::CloudType::address, address}, gateway->uid, gateway->key.name};
  Status reserved = io.call(cloud_, core::PutCloudResource{next_token(), resource});
  return reserved ? record(io, gateway, address) : reserved;
}

/// Goes by the record, and not by the spec, which may have changed since.
Status GatewayController::release(Blocking& io, core::ObjectPtr& gateway) {
  const std::string address = gateway->status.as<GatewayStatus>().address;
  if (address.empty()) return Done{};
  Status released = status_of(
      io.call(cloud_, core::DeleteCloudResource{next_token(), {core::CloudType::address, address}}),
      Code::not_found);
  return released ? record(io, gateway, "") : released;
}

Status GatewayController::record(Blocking& io, core::ObjectPtr& gateway,
                                 const std::string& address) {
  if (gateway->status.as<GatewayStatus>().address == address) return Done{};
  return write(io, gateway,
               core::UpdateStatus{gateway->key, Preconditions::unchanged(*gateway),
                                  core::Payload(GatewayStatus{address})});
}

template <class Request>
Status GatewayController::write(Blocking& io, core::ObjectPtr& gateway, Request request) {
  const stalemate::Result<core::ObjectPtr> written = io.wait(api_.call(std::move(request)));
  if (written) gateway = *written;
  return status_of(written);
}

core::FencingToken GatewayController::next_token() {
  return {api_.process().ports().incarnation(), ++cloud_requests_};
}

}  // namespace gateways
