#include "stalemate/records/objects.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stalemate::core {

std::string to_text(Uid uid) {
  return fmt::format("{:016x}", static_cast<std::uint64_t>(uid));
}

std::string ConfigMapData::describe() const {
  constexpr std::size_t longest = 40;
  if (data.size() == 1 && binary_data.empty() && data.begin()->second.size() <= longest)
    return fmt::format("{}={}", data.begin()->first, data.begin()->second);
  const std::size_t keys = data.size() + binary_data.size();
  return keys == 0 ? "" : fmt::format("keys: {}", keys);
}

std::string Object::describe() const {
  std::string text = fmt::format("version {}; uid {}", version, to_text(uid).substr(0, 4));
  for (const std::string& part : {spec.describe(), status.describe()}) {
    if (!part.empty()) text += "; " + part;
  }
  for (const OwnerReference& owner : owners) {
    text += fmt::format("; owner {} (uid {})", owner.name, to_text(owner.uid).substr(0, 4));
  }
  if (!finalizers.empty()) text += fmt::format("; finalizers {}", fmt::join(finalizers, ", "));
  if (deleted) text += "; being deleted";
  return text;
}

const ObjectsByName& ObjectTables::of_kind(std::string_view kind) const {
  static const ObjectsByName none;
  const auto found = by_kind.find(kind);
  return found == by_kind.end() ? none : found->second;
}

ObjectPtr ObjectTables::find(const ObjectKey& key) const {
  const ObjectsByName& objects = of_kind(key.kind);
  const auto found = objects.find(key.name);
  return found == objects.end() ? nullptr : found->second;
}

}  // namespace stalemate::core
