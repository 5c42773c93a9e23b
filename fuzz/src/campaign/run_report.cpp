#include "campaign/run_report.hpp"

#include <cstring>

#include "stalemate/runtime/assert.hpp"

namespace stalemate::fuzz {
namespace {

struct Writer {
  std::string bytes;

  void copy(const void* data, std::size_t size) {
    bytes.append(static_cast<const char*>(data), size);
  }
};

struct Reader {
  std::string_view bytes;

  void copy(void* data, std::size_t size) {
    STALEMATE_ASSERT(size <= bytes.size());
    std::memcpy(data, bytes.data(), size);
    bytes.remove_prefix(size);
  }
};

/// One description serves both directions.
template <class Archive, class Item>
void transfer(Archive& archive, Item& item) {
  const auto each = [&](auto&... members) { (transfer(archive, members), ...); };
  if constexpr (std::is_trivially_copyable_v<Item>) {
    archive.copy(&item, sizeof item);
  } else if constexpr (std::is_same_v<Item, FailureReport>) {
    each(item.id, item.failure.symptom.invariant, item.failure.symptom.what, item.failure.message,
         item.shape_before_shrinking, item.scenario_text, item.steps, item.shape);
  } else if constexpr (std::is_same_v<Item, RunReport>) {
    each(item.run, item.provisional, item.events, item.steps, item.simulated_s, item.search_cpu_s,
         item.probes, item.premises, item.faults, item.inconclusive, item.inconclusive_text,
         item.twin_compared, item.repeated, item.failures);
  } else {
    std::size_t size = item.size();
    each(size);
    item.resize(size);
    for (auto& element : item) each(element);
  }
}

}  // namespace

std::string encode(RunReport report) {
  Writer body;
  transfer(body, report);
  std::size_t size = body.bytes.size();
  Writer head;
  transfer(head, size);
  return head.bytes + body.bytes;
}

std::optional<RunReport> take_report(std::string_view& bytes) {
  Reader reader{bytes};
  std::size_t size = 0;
  if (bytes.size() < sizeof size) return std::nullopt;
  transfer(reader, size);
  if (reader.bytes.size() < size) return std::nullopt;
  RunReport report;
  transfer(reader, report);
  bytes = reader.bytes;
  return report;
}

}  // namespace stalemate::fuzz
