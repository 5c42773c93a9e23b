#include "stalemate/sim/plan/layout.hpp"

#include <fmt/format.h>

#include "stalemate/sim/plan/input_error.hpp"

namespace stalemate::sim {

Layout::Layout() {
  add_process({.name = "user", .exposure = Exposure::lasting});
}

void Layout::add_process(ProcessInfo process) {
  constexpr std::size_t most_processes = 50'000;
  if (processes_.size() == most_processes) {
    throw InputError(fmt::format("the world has more than {} processes", most_processes));
  }
  std::vector<Address>& namesakes = by_name_[process.name];
  for (const Address other : namesakes) {
    if (this->process(other).cluster == process.cluster) {
      throw InputError(fmt::format("two processes are named '{}'", process.full_name()));
    }
  }
  if (process.has_disk) add_feature(disks_feature);
  if (!process.versions.empty()) add_feature(versions_feature);
  namesakes.push_back(Address{static_cast<std::uint32_t>(processes_.size())});
  processes_.push_back(std::move(process));
}

void Layout::hand_to_program(const std::vector<Address>& replaced, std::vector<CallPattern> more) {
  std::vector<CallPattern> calls;
  for (const Address address : replaced) {
    ProcessInfo& info = processes_[static_cast<std::size_t>(address)];
    calls.insert(calls.end(), info.calls.begin(), info.calls.end());
    info.has_disk = false;
    info.versions = {};
    if (address == replaced.front()) continue;
    // No fault is drawn for it, and it never boots.
    info.calls = {};
    info.exposure = Exposure::reliable;
    vacant_.insert(address);
  }
  calls.insert(calls.end(), more.begin(), more.end());
  ProcessInfo& program = processes_[static_cast<std::size_t>(replaced.front())];
  program.calls = keep(std::move(calls));
  program.subsystem = {};
  program_ = replaced.front();
}

std::optional<Address> Layout::find_process(std::string_view name, std::string_view cluster) const {
  const std::optional<Address> found = find_own_place(name, cluster);
  return found && is_vacant(*found) ? program_ : found;
}

std::optional<Address> Layout::find_own_place(std::string_view name,
                                              std::string_view cluster) const {
  const std::size_t slash = name.find('/');
  const bool qualified = slash != std::string_view::npos && !by_name_.contains(name);
  if (qualified) {
    cluster = name.substr(0, slash);
    name = name.substr(slash + 1);
  }
  const auto namesakes = by_name_.find(name);
  if (namesakes == by_name_.end()) return std::nullopt;
  for (const Address address : namesakes->second) {
    if (process(address).cluster == cluster) return address;
  }
  const Address only = namesakes->second.front();
  if (qualified || namesakes->second.size() > 1) return std::nullopt;
  if (cluster.empty() || process(only).cluster.empty()) return only;
  return std::nullopt;
}

std::string Layout::short_name(Address address) const {
  const ProcessInfo& info = process(address);
  return by_name_.find(info.name)->second.size() == 1 ? info.name : info.full_name();
}

void Layout::add_name(std::string_view sort, std::string_view cluster, std::string name) {
  names_[std::string(sort)][std::string(cluster)].insert(std::move(name));
}

const Layout::Names& Layout::names(std::string_view sort, std::string_view cluster) const {
  static const Names none;
  const auto of_sort = names_.find(sort);
  if (of_sort == names_.end()) return none;
  const auto in_cluster = of_sort->second.find(cluster);
  return in_cluster == of_sort->second.end() ? none : in_cluster->second;
}

}  // namespace stalemate::sim
