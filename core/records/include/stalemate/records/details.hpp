#pragma once

#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

// What users may say about a node, an instance or a check, beyond what identifies it.
namespace stalemate::core {

/// An immutable value that copies share. Most records have the default, which takes no memory.
template <class T>
class Shared {
 public:
  Shared() = default;
  Shared(T value) : value_(value == T() ? nullptr : std::make_shared<const T>(std::move(value))) {}

  /// Whether it differs from the default.
  explicit operator bool() const { return value_ != nullptr; }
  const T& operator*() const {
    static const T usual{};
    return value_ ? *value_ : usual;
  }
  const T* operator->() const { return &**this; }
  bool operator==(const Shared& other) const {
    return value_ == other.value_ || (value_ && other.value_ && *value_ == *other.value_);
  }

 private:
  std::shared_ptr<const T> value_;
};

using TextPairs = std::map<std::string, std::string>;
using Tags = Shared<std::vector<std::string>>;

struct NodeDetails {
  TextPairs tagged_addresses;
  TextPairs meta;

  bool operator==(const NodeDetails&) const = default;
  static auto fields(auto& self) { return std::tie(self.tagged_addresses, self.meta); }
};

/// An instance's share of the traffic, by its health.
struct Weights {
  int passing = 1;
  int warning = 1;

  bool operator==(const Weights&) const = default;
  static auto fields(auto& self) { return std::tie(self.passing, self.warning); }
};

struct InstanceDetails {
  /// Empty if it is the node's.
  std::string address;
  /// Each with its port.
  std::map<std::string, std::pair<std::string, int>> tagged_addresses;
  TextPairs meta;
  Weights weights;
  /// The agent accepts the tags that it finds in the catalog.
  bool tag_override = false;

  bool operator==(const InstanceDetails&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.address, self.tagged_addresses, self.meta, self.weights,
                    self.tag_override);
  }
};

struct CheckDetails {
  std::string notes;
  std::string output;
  /// Such as "ttl".
  std::string type;
  /// The catalog takes any word for a status, and a registration may give the word here. One that
  /// it does not know stays here, and counts as `warning`: neither passing nor critical.
  std::string unknown_status;
  /// How an outside monitor is to probe, as JSON. The core does not interpret it.
  std::string definition;

  bool operator==(const CheckDetails&) const = default;
  static auto fields(auto& self) {
    return std::tie(self.notes, self.output, self.type, self.unknown_status, self.definition);
  }
};

}  // namespace stalemate::core
