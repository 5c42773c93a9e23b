#include "stalemate/records/jobs.hpp"

#include <fmt/format.h>

namespace stalemate::core {

std::string BatchJobSpec::describe() const {
  return fmt::format("{} completions of {}, {} at a time{}", completions.value_or(1),
                     pod_template.image, parallelism, suspend ? ", suspended" : "");
}

std::string BatchJobStatus::describe() const {
  std::string text =
      fmt::format("{} active, {} succeeded, {} failed, {} uncounted", active, succeeded, failed,
                  uncounted_succeeded.size() + uncounted_failed.size());
  for (const Condition& condition : conditions) {
    if (condition.holds()) text += ", " + condition.type;
  }
  return text;
}

}  // namespace stalemate::core
