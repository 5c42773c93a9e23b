#include "explore/traffic.hpp"

#include "stalemate/sim/runner/wire.hpp"
#include "stalemate/sim/stage.hpp"

namespace stalemate::fuzz {

STALEMATE_WIRE(SeenCall, process, op, kind, ns, name, event)
STALEMATE_WIRE(InjectionPoint, kind, subject, calls_before, elapsed, changes)
STALEMATE_WIRE(StepTraffic, calls, received, points)

namespace {

class TrafficRecorder final : public sim::Interceptor {
 public:
  explicit TrafficRecorder(std::vector<StepTraffic>& steps) : steps_(steps) {}

  void attach(sim::Stage& stage) {
    stage_ = &stage;
    stage.simulation().network().add(*this);
    stage.simulation().feed().on_any_change([this](const Change& /*change*/) { ++changes_; });
    stage.simulation().feed().on_call([this](const sim::SentCall& call) { on_call(call); });
    stage.simulation().feed().on_event([this](const sim::Event& event) { on_event(event); });
  }

  void begin_step() {
    steps_.emplace_back();
    step_began_ = stage_->simulation().now();
  }

  /// Only links that can fail come here.
  void intercept(sim::Transit& transit) override {
    if (!watches(transit.caller())) return;
    const std::vector<SeenCall>& calls = steps_.back().calls;
    if (transit.leg == sim::Transit::Leg::request) {
      add(InjectionPoint::Kind::reply, calls.back(), calls.size());
    } else if (transit.leg == sim::Transit::Leg::to_opener) {
      // A trigger fires when its event is over, so a call of this same event would be too late.
      std::size_t earlier = calls.size();
      while (earlier > 0 && calls[earlier - 1].event == stage_->simulation().events()) --earlier;
      add(InjectionPoint::Kind::update, seen(transit.to, transit.request), earlier);
    }
  }

 private:
  /// Faults cannot start while the world boots, and can name only some processes.
  bool watches(Address process) const {
    return !steps_.empty() && stage_->layout().process(process).exposure == sim::Exposure::fallible;
  }

  SeenCall seen(Address process, const Message& request) const {
    const Subject& subject = request.subject();
    return {process,
            std::string(subject.op),
            std::string(subject.kind),
            std::string(subject.ns),
            std::string(subject.name),
            stage_->simulation().events()};
  }

  void on_call(const sim::SentCall& call) {
    if (!watches(call.from)) return;
    std::vector<SeenCall>& calls = steps_.back().calls;
    calls.push_back(seen(call.from, call.request));
    if (call.request.subject().writes) add(InjectionPoint::Kind::write, calls.back(), calls.size());
  }

  void on_event(const sim::Event& event) {
    const bool is_call =
        event.kind == sim::EventKind::request || event.kind == sim::EventKind::stream_opening;
    if (!is_call || !watches(event.to)) return;
    std::vector<SeenCall>& received = steps_.back().received;
    received.push_back(seen(event.to, *event.message));
    if (event.message->subject().writes)
      add(InjectionPoint::Kind::received_write, received.back(), received.size());
  }

  void add(InjectionPoint::Kind kind, SeenCall subject, std::size_t calls_before) {
    steps_.back().points.push_back({kind, std::move(subject), calls_before,
                                    stage_->simulation().now() - step_began_, changes_});
  }

  std::vector<StepTraffic>& steps_;
  sim::Stage* stage_ = nullptr;
  Instant step_began_;
  std::uint64_t changes_ = 0;
};

}  // namespace

std::vector<StepTraffic> record_traffic(sim::Runner& runner, const sim::Plan& plan,
                                        sim::RunOptions options) {
  std::vector<StepTraffic> steps;
  TrafficRecorder recorder(steps);
  options.on_built = [&](sim::Stage& stage) { recorder.attach(stage); };
  options.on_step = [&](std::size_t /*step*/) { recorder.begin_step(); };
  const sim::RunResult result = runner.run(plan, options, [&] { return sim::to_wire(steps); });
  if (result.aborted) return {};
  return sim::from_wire<std::vector<StepTraffic>>(result.collected);
}

}  // namespace stalemate::fuzz
