#include <optional>
#include <string>
#include <vector>

#include "stalemate/sim/call_filter.hpp"
#include "stalemate/sim/fault.hpp"
#include "stalemate/sim/stage.hpp"
#include "verbs/builtin.hpp"

namespace stalemate::sim {
namespace {

class HostFault : public Fault {
 public:
  HostFault(Stage& stage, const Value& args)
      : host_(stage.simulation().host(process_in(stage, args))) {}
  std::vector<Hindrance> hindrances() const override { return {{host_.address()}}; }

 protected:
  Host& host() const { return host_; }

 private:
  Host& host_;
};

class Crash : public HostFault {
 public:
  Crash(Stage& stage, const Value& args) : HostFault(stage, args) {
    if (args["unsynced"].given()) fate_ = from_text<Unsynced>(args["unsynced"].text());
  }
  void begin() override {
    host().crash(fate_);
    strike();
  }
  void end() override { host().restart(); }

 private:
  std::optional<Unsynced> fate_;
};

class Pause : public HostFault {
 public:
  Pause(Stage& stage, const Value& args)
      : HostFault(stage, args), lasts_(args["for"] != Value(0s)) {}
  void begin() override {
    host().pause();
    if (lasts_) strike();
  }
  void end() override { host().resume(); }

 private:
  bool lasts_;
};

/// Moves the wall clock alone. Timers run on the monotonic clock, as on a real machine.
class SkewClock : public HostFault {
 public:
  SkewClock(Stage& stage, const Value& args)
      : HostFault(stage, args),
        offset_(args["behind"].flag() ? -args["by"].duration() : args["by"].duration()) {}

  void begin() override {
    reads_before_ = host().wall_clock_reads();
    host().shift_clock(offset_);
  }
  void end() override {
    if (took_effect()) strike();
    reads_before_.reset();
    host().shift_clock(-offset_);
  }
  bool took_effect() const override {
    return Fault::took_effect() ||
           (offset_ != 0s && reads_before_ && host().wall_clock_reads() > *reads_before_);
  }
  std::vector<Hindrance> hindrances() const override { return {}; }

 private:
  Duration offset_;
  std::optional<std::uint64_t> reads_before_;
};

}  // namespace

Param process_with(std::string noun, bool (*has_it)(const ProcessInfo&)) {
  Param process = process_param("process", "The victim.").required();
  const Domain any = process.domain.value_or(Domain());
  const auto fits = [any, has_it](const Context& context, std::string_view name) {
    const auto found = context.layout.find_process(name, context.cluster());
    return found && has_it(context.layout.process(*found)) && any.contains(context, name);
  };
  const auto narrowed = [fits](const Domain::Lister& list) {
    return [fits, list](const Context& context) {
      std::vector<std::string> names = list(context);
      std::erase_if(names, [&](const std::string& name) { return !fits(context, name); });
      return names;
    };
  };
  process.domain = {std::move(noun), narrowed(any.names), fits, narrowed(any.pool)};
  return process;
}

void declare_process_faults(WorldType& world) {
  const Param cluster = cluster_of_process_param();
  const Param victim = process_param("process", "The victim.").required();
  world.add_fault(
      {.name = "crash", .doc = "Kill a process. It restarts with only its disk.", .weight = 4},
      {cluster, victim}, make_fault<Crash>);
  world.add_fault({"pause", "Freeze a process. Its messages and timers wait for it."},
                  {cluster, victim}, make_fault<Pause>);
  world.add_fault(
      {.name = "skew-clock", .doc = "Set a process's wall clock wrong.", .weight = 1},
      {cluster, victim, param::duration("by", "How far.").required().pool({2s, 30s, 1h}),
       param::flag("behind", "Set it back, and not ahead.")},
      make_fault<SkewClock>);
}

}  // namespace stalemate::sim
