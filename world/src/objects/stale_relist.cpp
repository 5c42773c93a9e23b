#include "objects/registry.hpp"
#include "stalemate/core/log/protocol.hpp"
#include "stalemate/sim/call_filter.hpp"
#include "stalemate/sim/fault.hpp"

namespace stalemate::world {
namespace {

/// One API server stops hearing from the store. Once it has fallen behind, a process loses its
/// watches and finds the other servers closed to it, so it must list again from the lagging one.
class StaleRelist : public sim::Fault {
 public:
  StaleRelist(Stage& stage, const Value& args)
      : simulation_(stage.simulation()),
        servers_(api_servers(stage)),
        process_(sim::process_in(stage, args)),
        lagging_(args["server"].given() ? stage.address(args["server"].text()) : servers_.back()),
        lag_(args["lag"].duration()) {}

  void begin() override {
    timer_ = simulation_.at(simulation_.now() + lag_, [this] {
      redirecting_ = true;
      const auto watches = [this](Address opener, Address, const Message& opening) {
        return opener == process_ && opening.as<core::WatchObjects>() != nullptr;
      };
      if (simulation_.network().break_streams(watches, sim::Network::Notice::at_once) > 0) strike();
    });
  }
  void end() override {
    if (!redirecting_) simulation_.queue().cancel(timer_);
  }

  void intercept(sim::Transit& transit) override {
    using Leg = sim::Transit::Leg;
    if (transit.leg == Leg::to_opener && transit.to == lagging_ &&
        transit.request.as<core::Follow>() != nullptr) {
      transit.hold = true;
      strike();
    } else if (redirecting_ && transit.leg == Leg::request && transit.from == process_ &&
               transit.to != lagging_ && std::ranges::count(servers_, transit.to) > 0) {
      transit.failure = Error{Code::unavailable, "connection refused"};
      strike();
    }
  }

  std::vector<sim::Hindrance> hindrances() const override { return {{lagging_}, {process_}}; }

 private:
  sim::Simulation& simulation_;
  const std::vector<Address>& servers_;
  Address process_;
  Address lagging_;
  Duration lag_;
  TimerId timer_;
  bool redirecting_ = false;
};

}  // namespace

void declare_stale_relist(sim::WorldType& world, const ObjectRegistry* registry) {
  const sim::Domain watchers{
      "controller", [registry](const Context& context) {
        std::vector<std::string> names{"garbage-collector", "namespace-controller"};
        for (const auto& controller : registry->controllers) names.push_back(controller.type.name);
        if (context.layout.program() != Address::nobody) {
          const std::string program = context.layout.short_name(context.layout.program());
          if (std::ranges::count(names, program) == 0) names.push_back(program);
        }
        return names;
      }};
  world.add_fault(
      {"stale-relist", "Let an API server fall behind, and then make a controller list from it.",
       objects_subsystem, kubernetes_feature},
      {param::reference("process", "The controller.", watchers).required(),
       param::reference("server", "The server that lags; otherwise the last.",
                        sim::names_in_world("API server")),
       param::duration("lag", "How long it falls behind before the watches break.")
           .by_default(500ms)
           .pool({500ms, 20ms, 3s})},
      sim::make_fault<StaleRelist>);
}

}  // namespace stalemate::world
