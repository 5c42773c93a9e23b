// Controllers that start when a run first has a use for them.
#include <algorithm>

#include "pods/pods.hpp"
#include "stalemate/sim/fault.hpp"

namespace stalemate::world {
namespace {

class OnDemand {
 public:
  OnDemand(Process& process, core::StartController* start, const std::vector<Address>& servers)
      : process_(process), start_(start), servers_(servers) {}

  void wake() {
    if (!running_) running_ = start_(process_, servers_);
  }
  std::vector<const core::ObjectCache*> caches() const {
    return running_ ? running_->caches() : std::vector<const core::ObjectCache*>();
  }

 private:
  Process& process_;
  core::StartController* start_;
  const std::vector<Address>& servers_;
  std::unique_ptr<core::WorkloadController> running_;
};

struct DemandPart : sim::Part {
  struct Sleeper {
    sim::Host* host;
    std::string_view kind;
  };

  template <class Test>
  void wake_if(sim::Simulation& simulation, Test test) {
    std::erase_if(asleep, [&](const Sleeper& sleeper) {
      if (!test(sleeper)) return false;
      simulation.at(simulation.now(), [host = sleeper.host, &simulation] {
        auto* controller = host->program<OnDemand>();
        if (controller == nullptr) return;
        simulation.set_running(host->process());
        controller->wake();
        simulation.set_running(nullptr);
        // As at a restart, its first tasks run in an event of their own, which a pause holds back.
        host->start_timer(0s, {});
      });
      return true;
    });
  }

  std::vector<Sleeper> asleep;
};

}  // namespace

void add_demand_part(sim::WorldType& world) {
  world.build.emplace_back([](const Value& setup, Stage& stage) {
    auto& part = stage.add_part<DemandPart>();
    if (!setup[kubernetes_feature].given()) return;
    stage.simulation().feed().on_change<core::StoredObject>([&part, &stage](const auto& change) {
      if (change.before != nullptr) return;
      part.wake_if(stage.simulation(), [&](const auto& sleeper) {
        return sleeper.kind == change.after->object->key.kind;
      });
    });
  });
  // A fault on a watch is to find that watch open.
  for (sim::Verb& verb : world.verbs) {
    if (verb.kind != sim::Verb::Kind::fault) continue;
    verb.make_fault = [make = std::move(verb.make_fault)](Stage& stage, const Value& args) {
      stage.part<DemandPart>().wake_if(stage.simulation(), [&](const auto& sleeper) {
        return args["process"] == Value(sleeper.host->name());
      });
      return make(stage, args);
    };
  }
}

void add_controller_on_demand(Objects& objects, ControllerType type, std::string_view kind,
                              core::StartController* start) {
  objects.world().build.emplace_back([name = type.name, kind](const Value& setup, Stage& stage) {
    if (setup[kubernetes_feature].given())
      stage.part<DemandPart>().asleep.push_back({&stage.host(name), kind});
  });
  objects.add_controller(std::move(type), [start](Process& process, Stage& stage) {
    auto controller = std::make_shared<OnDemand>(process, start, api_servers(stage));
    const auto is_this = [&](const DemandPart::Sleeper& sleeper) {
      return sleeper.host->address() == process.address();
    };
    if (std::ranges::none_of(stage.part<DemandPart>().asleep, is_this)) controller->wake();
    return controller;
  });
}

}  // namespace stalemate::world
