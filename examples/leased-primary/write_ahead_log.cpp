#include "write_ahead_log.hpp"

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace primary {

using stalemate::Result;
using stalemate::Status;
using stalemate::Task;

namespace {

constexpr const char* log_file = "log";
constexpr const char* draft_file = "draft";

/// FNV-1a.
std::string checksum(std::string_view bytes) {
  std::uint64_t sum = 0xcbf29ce484222325;
  for (const char byte : bytes) sum = (sum ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return fmt::format("{:016x}", sum);
}

/// Such as "5:hello".
std::string field(std::string_view bytes) {
  return fmt::format("{}:{}", bytes.size(), bytes);
}

std::optional<std::string_view> take_field(std::string_view& rest) {
  std::size_t size = 0;
  const auto [colon, error] = std::from_chars(rest.data(), rest.data() + rest.size(), size);
  const auto start = static_cast<std::size_t>(colon - rest.data()) + 1;
  if (error != std::errc() || start > rest.size() || *colon != ':' || size > rest.size() - start) {
    return std::nullopt;
  }
  const std::string_view bytes = rest.substr(start, size);
  rest.remove_prefix(start + size);
  return bytes;
}

std::string to_bytes(const LogRecord& record) {
  std::string body;
  for (const std::string& each : record) body += field(each);
  return field(checksum(body)) + field(body);
}

}  // namespace

Task<Result<std::vector<LogRecord>>> WriteAheadLog::read() {
  std::vector<LogRecord> records;
  const Result<std::string> file = co_await process_.read_file(log_file);
  if (file.failed_with(stalemate::Code::not_found)) co_return records;
  if (!file) co_return file.error();
  for (std::string_view rest = *file; !rest.empty();) {
    const auto sum = take_field(rest);
    auto body = take_field(rest);
    if (!sum || !body || *sum != checksum(*body)) {
      process_.reach(torn_tail);
      break;
    }
    records.emplace_back();
    while (const auto each = take_field(*body)) records.back().emplace_back(*each);
  }
  co_return records;
}

// The draft is synced before the rename, or a crash could leave the log's name on an empty file.
Task<Status> WriteAheadLog::rewrite(std::vector<LogRecord> records) {
  std::string bytes;
  for (const LogRecord& record : records) bytes += to_bytes(record);
  Status status = co_await process_.remove_file(draft_file);
  if (status) status = co_await process_.append_file(draft_file, std::move(bytes));
  if (status) status = co_await process_.sync_file(draft_file);
  if (status) status = co_await process_.rename_file(draft_file, log_file);
  is_sound_ = static_cast<bool>(status);
  appends_ = 0;
  co_return status;
}

Task<Status> WriteAheadLog::append(LogRecord record) {
  ++appends_;
  Status status = co_await process_.append_file(log_file, to_bytes(record));
  if (!status) is_sound_ = false;
  co_return status;
}

Task<Status> WriteAheadLog::sync() {
  Status status = co_await process_.sync_file(log_file);
  if (!status) is_sound_ = false;
  co_return status;
}

}  // namespace primary
