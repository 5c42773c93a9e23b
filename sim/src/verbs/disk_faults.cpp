// Faults aimed at the disk of one process. kernel/disk.hpp has the fault model.
#include <algorithm>
#include <optional>
#include <stdexcept>

#include <fmt/format.h>

#include "kernel/host_strike.hpp"
#include "stalemate/sim/call_filter.hpp"
#include "stalemate/sim/fault.hpp"
#include "stalemate/sim/kernel/disk.hpp"
#include "stalemate/sim/optional_faults.hpp"
#include "stalemate/sim/stage.hpp"
#include "verbs/builtin.hpp"

namespace stalemate::sim {
namespace {

class DiskFault : public Fault, protected DiskInterceptor {
 public:
  DiskFault(Stage& stage, const Value& args)
      : simulation_(stage.simulation()),
        host_(simulation_.host(process_in(stage, args))),
        op_(args["op"].text()),
        prefix_(args["file"].text()),
        left_(args["times"].given() ? args["times"].integer() : -1) {}

  void begin() override { disk().add(*this); }
  void end() override { disk().remove(*this); }
  std::vector<Hindrance> hindrances() const override { return {{host_.address()}}; }

 protected:
  Simulation& simulation() const { return simulation_; }
  Host& host() const { return host_; }
  Disk& disk() const { return host_.disk(); }
  bool has_times_left() const { return left_ != 0; }
  bool names(std::string_view file) const { return file.starts_with(prefix_); }

  /// Whether the step's keys pick this operation. If so, it counts against `times`.
  bool picks(const DiskAccess& access) {
    const bool edits = access.op == FileOp::append || access.op == FileOp::truncate;
    const bool op_fits = op_.empty() || op_ == to_text(edits ? FileOp::write : access.op);
    if (left_ == 0 || !op_fits || !names(access.file)) return false;
    if (left_ > 0) --left_;
    return true;
  }

  /// `part` is such as "sync of", and `effect` follows "which".
  void strike_file(std::string_view part, std::string_view file, std::string_view effect) {
    if (simulation_.tracing()) {
      note_host_strike(simulation_, host_.address(),
                       fmt::format("its {} {}, which {}", part, file_name_text(file), effect));
    }
    strike();
  }
  void strike_access(const DiskAccess& access, std::string_view effect) {
    const bool adds = access.op == FileOp::write || access.op == FileOp::append;
    strike_file(fmt::format("{} {}", to_text(access.op), adds ? "to" : "of"), access.file, effect);
  }

 private:
  Simulation& simulation_;
  Host& host_;
  std::string op_;
  std::string prefix_;
  std::int64_t left_;
};

/// It is never spent, since an operation that it has delayed goes on waiting until it ends.
class SlowDisk : public DiskFault {
 public:
  SlowDisk(Stage& stage, const Value& args) : DiskFault(stage, args), by_(args["by"].duration()) {}

 private:
  Duration delay(const DiskAccess& access) override {
    if (by_ == 0s || !picks(access)) return 0s;
    strike_access(access, fmt::format("takes {} longer", stalemate::to_text(by_)));
    return by_;
  }

  Duration by_;
};

class FailDisk : public DiskFault {
 public:
  using DiskFault::DiskFault;
  bool is_spent() const override { return !has_times_left(); }

 private:
  std::optional<Error> refuse(const DiskAccess& access) override {
    if (!picks(access)) return std::nullopt;
    strike_access(access, "fails");
    return Error{Code::interrupted, "input/output error"};
  }
};

class FillDisk : public DiskFault {
 public:
  FillDisk(Stage& stage, const Value& args)
      : DiskFault(stage, args), capacity_(args["free"].integer()) {}

  void begin() override {
    capacity_ += disk().bytes_used();
    DiskFault::begin();
  }

 private:
  std::optional<Error> refuse(const DiskAccess& access) override {
    if (access.growth == 0 || disk().bytes_used() + access.growth <= capacity_) return std::nullopt;
    strike_access(access, fmt::format("finds no room for {} bytes", access.growth));
    return Error{Code::unavailable, "no space left on the device"};
  }

  std::uint64_t capacity_;
};

/// An operation is over in milliseconds, so a crash at a time of the script's choosing seldom meets
/// one.
class CutPower : public DiskFault {
 public:
  CutPower(Stage& stage, const Value& args)
      : DiskFault(stage, args), to_go_(args["nth"].integer()), down_for_(args["down"].duration()) {
    if (args["unsynced"].given()) fate_ = from_text<Unsynced>(args["unsynced"].text());
  }

  void end() override {
    DiskFault::end();
    if (!power_returns_) return;
    simulation().queue().cancel(power_returns_);
    restore_power();
  }
  bool is_spent() const override { return took_effect() && !power_returns_; }

 private:
  Duration delay(const DiskAccess& access) override {
    if (to_go_ == 0 || !picks(access) || --to_go_ > 0) return 0s;
    simulation().feed().after_event([this, op = access.op, file = std::string(access.file)] {
      simulation().act([&] { cut({op, file}); });
    });
    return 0s;
  }
  void cut(const DiskAccess& access) {
    host().crash(fate_);
    power_returns_ = simulation().at(simulation().now() + down_for_, [this] { restore_power(); });
    strike_access(access, "never completes");
  }
  void restore_power() {
    power_returns_ = {};
    host().restart();
  }

  std::int64_t to_go_;
  Duration down_for_;
  std::optional<Unsynced> fate_;
  TimerId power_returns_;
};

class CorruptDisk : public DiskFault {
 public:
  CorruptDisk(Stage& stage, const Value& args)
      : DiskFault(stage, args), kind_(from_text<Damage>(args["damage"].text())) {}

  void begin() override {
    std::vector<Disk::Files::value_type*> candidates;
    for (auto& entry : disk().files()) {
      if (names(entry.first) && entry.second.can_be_damaged()) candidates.push_back(&entry);
    }
    if (candidates.empty()) return;
    auto& [name, file] = *candidates[disk().draw("victim") % candidates.size()];
    strike_file("file", name, file.damage(kind_, disk().draw("damage")));
  }
  void end() override {}
  std::vector<Hindrance> hindrances() const override { return {}; }

 private:
  Damage kind_;
};

Param disk_owner_param() {
  return process_with("process with a disk", [](const ProcessInfo& info) { return info.has_disk; });
}

Param file_prefix_param() {
  return param::text("file", "Only files whose names start with this.").drawn(Drawn::never);
}

Param unsynced_param() {
  return param::choice<Unsynced>(
             "unsynced",
             "The fate of what it has written and not synced; otherwise the seed chooses.")
      .drawn(Drawn::rarely);
}

std::vector<Param> disk_access_params(const std::vector<Param>& own) {
  std::vector<Param> params{
      cluster_of_process_param(), disk_owner_param(),
      param::choice("op", "Only this operation; 'write' is any that changes a file's bytes.",
                    {"write", "sync", "read", "rename", "remove"}),
      file_prefix_param()};
  params.insert(params.end(), own.begin(), own.end());
  return params;
}

Verb disk_verb(std::string name, std::string doc, int weight = 1) {
  return {.name = std::move(name), .doc = std::move(doc), .needs = disks_feature, .weight = weight};
}

}  // namespace

void add_disk_faults(WorldType& world) {
  if (std::ranges::count(world.verbs, disks_feature, &Verb::needs) > 0) return;
  std::vector<Param>& keys = std::ranges::find(world.verbs, "crash", &Verb::name)->args.fields;
  keys.insert(std::ranges::find(keys, "for", &Param::name), unsynced_param());
  world.add_fault(
      disk_verb("cut-power", "Crash a process, once, in the middle of a disk operation.", 2),
      disk_access_params({param::integer("nth", "Which such operation, counting from this step.")
                              .between(1, 1'000'000)
                              .by_default(1)
                              .pool({1, 2, 3, 5}),
                          param::duration("down", "How long the process stays down.")
                              .by_default(1s)
                              .pool({1s, 100ms, 10s}),
                          unsynced_param()}),
      make_fault<CutPower>);
  world.add_fault(
      disk_verb("slow-disk", "Make a process's disk operations take longer."),
      disk_access_params(
          {times_param(),
           param::duration("by", "The extra time.").required().pool({1s, 50ms, 7s, 20s})}),
      make_fault<SlowDisk>);
  world.add_fault(disk_verb("fail-disk", "End a process's disk operations with an I/O error."),
                  disk_access_params({times_param()}), make_fault<FailDisk>);
  world.add_fault(disk_verb("fill-disk", "Leave a process's disk with little room, or none."),
                  {cluster_of_process_param(), disk_owner_param(),
                   param::integer("free", "How many more bytes fit.")
                       .between(0, std::int64_t{1} << 40U)
                       .by_default(0)
                       .pool({0, 64, 512})},
                  make_fault<FillDisk>);
}

void allow_corruption(WorldType& world, const std::vector<Damage>& drawn) {
  if (drawn.empty()) throw std::invalid_argument("allow_corruption needs a kind of damage");
  add_disk_faults(world);
  std::vector<Value> pool;
  pool.reserve(drawn.size());
  for (const Damage kind : drawn) pool.emplace_back(std::string(stalemate::to_text(kind)));
  world.add_instant_fault(
      disk_verb("corrupt-disk", "Damage one of a process's files, with no error."),
      {cluster_of_process_param(), disk_owner_param(), file_prefix_param(),
       param::choice<Damage>("damage", "Flip a bit, zero a stretch, or cut off the tail.")
           .by_default(pool.front())
           .pool(pool)},
      make_fault<CorruptDisk>);
}

}  // namespace stalemate::sim
