#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "stalemate/runtime/ids.hpp"

namespace stalemate::sim {

/// A sort of call that a process makes. Faults and triggers are drawn from these, and checked
/// against them, so that they meet something.
struct CallPattern {
  std::string_view op;
  std::string_view kind;
  bool writes = false;
  bool stream = false;
};

enum class Exposure : std::uint8_t {
  fallible,  ///< Any fault can name it.
  lasting,   ///< Models a service that never fails as a whole. Its links can.
  reliable,  ///< Neither it nor its links can fail.
};

struct ProcessInfo {
  std::string cluster;  ///< Empty if it belongs to none.
  std::string name;
  std::span<const CallPattern> calls;
  /// The generator aims faults here only while this subsystem is on. Empty means always.
  std::string_view subsystem;
  Exposure exposure = Exposure::fallible;
  /// Disk faults can name it. The world must also call add_disk_faults.
  bool has_disk = false;
  /// Oldest first. It starts as the first. The world must also call add_upgrades.
  std::span<const std::string> versions;
  /// Whether an older version can start on the disk of a newer one.
  bool may_roll_back = false;

  std::string full_name() const { return cluster.empty() ? name : cluster + "/" + name; }
};

/// The features of a layout in which some process has a disk, or versions.
inline constexpr const char* disks_feature = "a process that has a disk";
inline constexpr const char* versions_feature = "a process that has versions";

/// The process that sends the script's requests.
inline constexpr Address user_address{0};

/// What a world's set-up brings into being, known without running it.
class Layout {
 public:
  using Names = std::set<std::string, std::less<>>;

  Layout();

  /// Throws InputError if the name is taken.
  void add_process(ProcessInfo process);
  /// For calls that depend on the set-up: keeps them as long as any copy of the layout.
  std::span<const CallPattern> keep(std::vector<CallPattern> calls) {
    return *kept_calls_.emplace_back(std::make_shared<std::vector<CallPattern>>(std::move(calls)));
  }
  /// Gives the place of these processes to one outside program, at the address of the first. All
  /// their names then lead there. It may make any call. The likely ones are theirs, and those in
  /// `more`.
  void hand_to_program(const std::vector<Address>& replaced, std::vector<CallPattern> more);
  /// By address.
  const std::vector<ProcessInfo>& processes() const { return processes_; }
  const ProcessInfo& process(Address address) const {
    return processes_[static_cast<std::size_t>(address)];
  }
  /// `name` is "cluster/name", a name in `cluster`, or a name that only one process has.
  std::optional<Address> find_process(std::string_view name, std::string_view cluster = {}) const;
  /// Nobody, unless an outside program takes part.
  Address program() const { return program_; }
  /// Whether an outside program does its work from another address.
  bool is_vacant(Address address) const { return vacant_.contains(address); }
  /// The shortest name that find_process takes for it.
  std::string short_name(Address address) const;

  /// Names of a sort, such as "agent", that steps may refer to.
  void add_name(std::string_view sort, std::string_view cluster, std::string name);
  const Names& names(std::string_view sort, std::string_view cluster = {}) const;

  /// Verbs and tables say which feature they need.
  void add_feature(std::string feature) { features_.insert(std::move(feature)); }
  bool has_feature(std::string_view feature) const {
    return feature.empty() || features_.contains(feature);
  }

 private:
  template <class T>
  using ByName = std::map<std::string, T, std::less<>>;

  std::optional<Address> find_own_place(std::string_view name, std::string_view cluster) const;

  std::vector<ProcessInfo> processes_;
  Address program_ = Address::nobody;
  std::set<Address> vacant_;
  std::vector<std::shared_ptr<const std::vector<CallPattern>>> kept_calls_;
  ByName<std::vector<Address>> by_name_;
  ByName<ByName<Names>> names_;
  Names features_;
};

}  // namespace stalemate::sim
