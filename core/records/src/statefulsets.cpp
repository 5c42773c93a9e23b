#include "stalemate/records/statefulsets.hpp"

#include <fmt/format.h>

namespace stalemate::core {

std::string StatefulSetSpec::describe() const {
  std::string text = fmt::format("{} replicas of {}", replicas, pod_template.image);
  if (strategy == UpdateStrategy::on_delete) text += ", OnDelete";
  if (parallel) text += ", parallel";
  if (partition > 0) text += fmt::format(", partition {}", partition);
  return text;
}

std::string StatefulSetStatus::describe() const {
  return fmt::format(
      "{} of its {} pods ready; current revision {}; update revision {}; {} collisions", ready,
      replicas, current_revision, update_revision, collision_count);
}

std::string RevisionSpec::describe() const {
  return fmt::format("number {}, template {}", number, data.image);
}

}  // namespace stalemate::core
