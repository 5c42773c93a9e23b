// Faults aimed at particular calls and streams of one process.
#include <map>

#include <fmt/format.h>

#include "stalemate/sim/call_filter.hpp"
#include "stalemate/sim/fault.hpp"
#include "stalemate/sim/plan/input_error.hpp"
#include "stalemate/sim/stage.hpp"
#include "verbs/builtin.hpp"

namespace stalemate::sim {
namespace {

class CallFault : public Fault {
 public:
  CallFault(Stage& stage, const Value& args)
      : filter_(stage, args),
        left_(args["times"].given() ? args["times"].integer() : -1),
        narrows_(args["one-name"].flag()) {}

  std::vector<Hindrance> hindrances() const override {
    return {{filter_.process, filter_.op, filter_.kind, filter_.name, only_slows()}};
  }
  bool is_spent() const override { return left_ == 0; }

 protected:
  virtual bool only_slows() const { return false; }
  bool hits(const Transit& transit) {
    if (left_ == 0 || transit.drop || transit.failure) return false;
    if (!filter_.matches(transit.caller(), transit.request.subject())) return false;
    if (narrows_) {
      if (transit.request.subject().name.empty()) return false;
      filter_.name = transit.request.subject().name;
    }
    if (left_ > 0) --left_;
    strike();
    return true;
  }

  static bool outbound(const Transit& transit) {
    return transit.leg == Transit::Leg::request || transit.leg == Transit::Leg::opening;
  }

 private:
  CallFilter filter_;
  std::int64_t left_;
  bool narrows_;
};

/// As a simulated process takes that HTTP status. After most of the 5xx, it cannot tell whether the
/// call took effect.
Code code_of_status(std::int64_t status) {
  static const std::map<std::int64_t, Code> codes{
      {401, Code::forbidden},   {403, Code::forbidden},   {404, Code::not_found},
      {408, Code::timeout},     {409, Code::conflict},    {410, Code::expired},
      {429, Code::unavailable}, {503, Code::unavailable}, {504, Code::timeout}};
  if (const auto found = codes.find(status); found != codes.end()) return found->second;
  return status < 500 ? Code::invalid : Code::interrupted;
}

void check_status(const Value& args, const Context& /*context*/) {
  if (!args["status"].given() || !args["applied"].flag()) return;
  if (!Error{code_of_status(args["status"].integer())}.definite()) return;
  throw InputError(
      fmt::format("no server answers {} to a call that it has applied; 500 and 504 would do",
                  args["status"].integer()),
      args["status"].position());
}

class FailCalls : public CallFault {
 public:
  FailCalls(Stage& stage, const Value& args)
      : CallFault(stage, args),
        applied_(args["applied"].flag()),
        failure_{applied_ ? Code::interrupted : Code::unavailable, "injected failure"} {
    if (!args["status"].given()) return;
    failure_.status = static_cast<std::uint16_t>(args["status"].integer());
    failure_.code = code_of_status(failure_.status);
  }

  void intercept(Transit& transit) override {
    if (applied_ ? transit.leg != Transit::Leg::answer : !outbound(transit)) return;
    if (hits(transit)) transit.failure = failure_;
  }

 private:
  bool applied_;
  Error failure_;
};

class LoseReplies : public CallFault {
 public:
  using CallFault::CallFault;
  void intercept(Transit& transit) override {
    if (transit.leg == Transit::Leg::answer && hits(transit)) transit.drop = true;
  }
};

class DelayCalls : public CallFault {
 public:
  DelayCalls(Stage& stage, const Value& args)
      : CallFault(stage, args), by_(args["by"].duration()) {}
  void intercept(Transit& transit) override {
    if (by_ > 0s && outbound(transit) && hits(transit)) transit.delay += by_;
  }

 private:
  bool only_slows() const override { return by_ <= longest_harmless_delay; }

  Duration by_;
};

/// The subscriber keeps a prefix of what it should have seen, and gets the rest, in order, later.
class StaleCache : public Fault {
 public:
  StaleCache(Stage& stage, const Value& args) : filter_(stage, args) {}

  void intercept(Transit& transit) override {
    if (transit.leg != Transit::Leg::to_opener) return;
    if (!filter_.matches(transit.to, transit.request.subject())) return;
    transit.hold = true;
    strike();
  }
  std::vector<Hindrance> hindrances() const override { return {{filter_.process}}; }

 private:
  CallFilter filter_;
};

std::vector<Param> call_params(std::vector<Param> own) {
  std::vector<Param> params = call_filter_params();
  params.push_back(param::flag("one-name", "Only calls about the first named thing that it meets.")
                       .pool({true}));
  params.push_back(times_param());
  params.insert(params.end(), own.begin(), own.end());
  return params;
}

}  // namespace

Param times_param() {
  return param::integer("times", "Only this many; otherwise all.")
      .between(1, 1'000'000)
      .pool({1, 2, 5});
}

void declare_call_faults(WorldType& world) {
  world.add_fault({.name = "stale-cache",
                   .doc = "Hold back what a process watches, so that its copy lags.",
                   .weight = 4},
                  {cluster_of_process_param(), process_param("process", "The watcher.").required(),
                   stream_kind_param("Only its watch of this kind.")},
                  make_fault<StaleCache>);
  world
      .add_fault(
          {.name = "fail-calls", .doc = "Answer a process's calls with an error.", .weight = 4},
          call_params(
              {param::flag("applied", "Let the call take effect first."),
               param::integer("status", "The HTTP status; otherwise 503, or 500 if applied.")
                   .between(400, 599)
                   .drawn(Drawn::never)}),
          make_fault<FailCalls>)
      .args.check = check_status;
  world.add_fault({"lose-replies", "Let a process's calls take effect, and lose the answers."},
                  call_params({}), make_fault<LoseReplies>);
  world.add_fault(
      {"delay-calls", "Keep a process's calls on the way, so that later ones overtake them."},
      call_params({param::duration("by", "The extra time.").required().pool({1s, 50ms, 7s, 20s})}),
      make_fault<DelayCalls>);
}

}  // namespace stalemate::sim
