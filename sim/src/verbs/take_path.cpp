// Has processes take a rare but legal path that their code offers.
#include <algorithm>
#include <set>
#include <stdexcept>

#include <fmt/format.h>

#include "kernel/host_strike.hpp"
#include "stalemate/sim/call_filter.hpp"
#include "stalemate/sim/fault.hpp"
#include "stalemate/sim/optional_faults.hpp"
#include "stalemate/sim/stage.hpp"
#include "verbs/builtin.hpp"

namespace stalemate::sim {
namespace {

constexpr std::string_view take_path_verb = "take-path";

class TakePath : public Fault, RarePaths::Chooser {
 public:
  TakePath(Stage& stage, const Value& args)
      : simulation_(stage.simulation()),
        path_(args["path"].text()),
        process_(process_in(stage, args)),
        percent_(args["percent"].integer()),
        left_(args["times"].given() ? args["times"].integer() : -1) {}

  void begin() override { simulation_.rare_paths().add(*this); }
  void end() override { simulation_.rare_paths().remove(*this); }
  bool is_spent() const override { return left_ == 0; }

  /// A path that is legal once, such as trying again later, may never end if it is always taken.
  std::vector<Hindrance> hindrances() const override {
    std::vector<Hindrance> hindered;
    hindered.reserve(takers_.size());
    for (const Address taker : takers_) hindered.push_back({taker});
    return hindered;
  }

 private:
  bool chooses(Address process, const RarePath& path) override {
    if (left_ == 0 || path.name != path_) return false;
    if (process_ != Address::nobody && process_ != process) return false;
    const Host& host = simulation_.host(process);
    if (simulation_.draws().next(mix(mix(host.name_hash(), take_path_verb), path_)) % 100 >=
        percent_) {
      return false;
    }
    if (left_ > 0) --left_;
    takers_.insert(process);
    if (simulation_.tracing()) {
      note_host_strike(simulation_, process,
                       fmt::format("its offer of the rare path {}, which it takes", path_));
    }
    strike();
    return true;
  }

  Simulation& simulation_;
  std::string path_;
  Address process_;
  std::uint64_t percent_;
  std::int64_t left_;
  std::set<Address> takers_;
};

Verb& declare_take_path(WorldType& world) {
  Verb& verb = world.add_fault(
      {.name = std::string(take_path_verb),
       .doc = "Have processes take a rare but legal path that their code offers.",
       .weight = 4},
      {param::choice("path", "Its name.", {}).required(), cluster_of_process_param(),
       process_param("process", "Only this process; otherwise any.").drawn(Drawn::rarely),
       param::integer("percent", "How often, of the times that it is offered.")
           .between(1, 100)
           .by_default(100)
           .pool({100, 25}),
       times_param()},
      make_fault<TakePath>);
  verb.shorthand = "path";
  return verb;
}

/// A world may have a verb of its own by the same name.
bool lists_rare_paths(const Verb& verb) {
  return verb.name == take_path_verb && verb.shorthand == "path";
}

}  // namespace

void add_rare_path(WorldType& world, const RarePath& path) {
  const auto known = std::ranges::find_if(world.verbs, lists_rare_paths);
  Param& key = (known != world.verbs.end() ? *known : declare_take_path(world)).args.fields.front();
  if (path.name.empty()) throw std::invalid_argument("some rare path has no name");
  if (std::ranges::count(key.choices, path.name) > 0) {
    throw std::invalid_argument(fmt::format("the rare path '{}' is declared twice", path.name));
  }
  key.values.emplace_back(key.choices.emplace_back(path.name));
  key.doc += fmt::format(" {}: {}", path.name, path.doc);
}

void remark_on_undeclared(const WorldType& world, Stage& stage) {
  for (const std::string& path : stage.simulation().rare_paths().offered()) {
    const auto verb = std::ranges::find_if(world.verbs, lists_rare_paths);
    if (verb != world.verbs.end() &&
        std::ranges::count(verb->args.fields.front().choices, path) > 0)
      continue;
    stage.remark(fmt::format(
        "the rare path '{}' is never taken, since the world does not call add_rare_path for it",
        path));
  }
  for (std::uint32_t index = 0; index < stage.layout().processes().size(); ++index) {
    const Host& host = stage.simulation().host(Address{index});
    if (!host.has_used_files() || stage.layout().process(Address{index}).has_disk) continue;
    stage.remark(fmt::format(
        "{} uses files, but no disk fault can name it, since it is declared without has_disk",
        host.name()));
  }
}

}  // namespace stalemate::sim
