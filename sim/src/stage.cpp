#include "stalemate/sim/stage.hpp"

#include <algorithm>

namespace stalemate::sim {

Stage::Stage(Layout layout, std::uint64_t seed, std::vector<std::string> defects, Trace* trace)
    : layout_(std::move(layout)),
      defects_(std::move(defects)),
      simulation_(seed, Instant(-boot_time), trace) {
  if (trace != nullptr) trace->program = layout_.program();
  for (const ProcessInfo& process : layout_.processes()) {
    simulation_.add_host(process.full_name(), process.exposure == Exposure::reliable);
  }
}

Stage::~Stage() {
  // Fakes refer to their parts, and a part may refer to those added before it.
  simulation_.destroy_processes();
  while (!parts_.empty()) parts_.pop_back();
}

bool Stage::has_defect(std::string_view name) const {
  return std::ranges::find(defects_, name) != defects_.end();
}

Address Stage::address(std::string_view name, std::string_view cluster) const {
  const Address found = layout_.find_process(name, cluster).value_or(Address::nobody);
  STALEMATE_ASSERT(found != Address::nobody);
  return found;
}

Address Stage::running_one_of(const std::vector<Address>& servers) const {
  const auto running = std::ranges::find_if(servers, [this](Address server) {
    const Host& candidate = simulation_.host(server);
    return candidate.process() != nullptr && !candidate.paused();
  });
  return running != servers.end() ? *running : servers.front();
}

Part& Stage::find_part(TypeTag type) const {
  const auto found = std::ranges::find(parts_, type, &TaggedPart::type);
  STALEMATE_ASSERT(found != parts_.end());
  return *found->part;
}

Duration Stage::settle_bound() const {
  Duration bound{};
  for (const auto& [type, part] : parts_) bound = std::max(bound, part->settle_bound());
  return bound;
}

Duration Stage::quiet_window() const {
  Duration window{};
  for (const auto& [type, part] : parts_) window = std::max(window, part->quiet_window());
  return window;
}

void Stage::on_rest() {
  for (const auto& [type, part] : parts_) part->on_rest();
}

}  // namespace stalemate::sim
