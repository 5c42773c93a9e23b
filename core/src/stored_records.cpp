#include "stored_records.hpp"

#include <cstdint>
#include <optional>

#include "stalemate/runtime/hash.hpp"

namespace stalemate::core {
namespace {

constexpr std::size_t stored_checksum_size = sizeof(std::uint64_t);

std::string stored_checksum(std::string_view record) {
  std::string bytes(stored_checksum_size, '\0');
  std::uint64_t sum = hash_text(record);
  for (char& byte : bytes) {
    byte = static_cast<char>(sum);
    sum >>= 8U;
  }
  return bytes;
}

std::optional<std::string_view> record_in_copy(std::string_view copy) {
  if (copy.size() < stored_checksum_size) return std::nullopt;
  const std::string_view record = copy.substr(stored_checksum_size);
  return copy.starts_with(stored_checksum(record)) ? std::optional(record) : std::nullopt;
}

}  // namespace

std::string to_stored(std::string_view record) {
  const std::string checksum = stored_checksum(record);
  std::string file;
  file.reserve(2 * (checksum.size() + record.size()));
  file.append(checksum).append(record).append(checksum).append(record);
  return file;
}

DiskEntries read_stored(const Process& process, std::string_view prefix) {
  DiskEntries records;
  for (const auto& [name, bytes] : process.read_disk(prefix)) {
    const std::string_view file = bytes;
    std::optional<std::string_view> record = record_in_copy(file.substr(0, file.size() / 2));
    if (!record) {
      record = record_in_copy(file.substr(file.size() / 2));
      process.log("finds a file in {} damaged, and {}", prefix,
                  record ? "uses its second copy" : "goes on without it");
    }
    if (record) records.emplace_back(name, *record);
  }
  return records;
}

}  // namespace stalemate::core
