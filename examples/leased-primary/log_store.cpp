#include "log_store.hpp"

#include <functional>
#include <ranges>
#include <tuple>

namespace primary {

using stalemate::Code;
using stalemate::Done;
using stalemate::Error;
using stalemate::Result;
using stalemate::Status;
using stalemate::Task;

namespace {

constexpr std::size_t appends_between_compactions = 10'000;
constexpr stalemate::Duration disk_retry_pause = 1s;

}  // namespace

std::string Entry::describe() const {
  if (key.empty()) return fmt::format("epoch {}", epoch);
  return fmt::format("{}; request {}; epoch {}", value ? "'" + *value + "'" : "erased", request,
                     epoch);
}

LogStore::LogStore(stalemate::Process& process, Config config)
    : process_(process), config_(config), log_(process), mutex_(process) {
  process.spawn(recover());
  process.serve<Open>(std::bind_front(&LogStore::open, this));
  process.serve<Append>(std::bind_front(&LogStore::append, this));
}

LogRecord LogStore::to_record(const Entry& entry) const {
  LogRecord record{std::to_string(config_.version), std::to_string(entry.epoch),
                   std::to_string(entry.request), entry.key};
  if (entry.value || config_.version == 1) record.push_back(entry.value.value_or(""));
  return record;
}

Entry LogStore::from_record(const LogRecord& record) const {
  Entry entry{record.at(3), std::nullopt, std::stoull(record.at(2)), std::stoull(record.at(1))};
  if (record.size() == 4) return entry;
  const bool is_old_erasure = record[0] == "1" && record[4].empty();
  if (!is_old_erasure || (config_.version > 1 && config_.misreads_old_erasures)) {
    entry.value = record[4];
  }
  return entry;
}

// Requests wait for the lock. What the last process left may not be durable yet, so it is written
// again before anyone hears of it. That also drops a torn tail, and converts old records.
Task<> LogStore::recover() {
  const stalemate::Mutex::Lock lock = co_await mutex_.lock();
  Result<std::vector<LogRecord>> records = co_await log_.read();
  while (!records) {
    co_await process_.sleep(disk_retry_pause);
    records = co_await log_.read();
  }
  for (const LogRecord& record : *records) {
    const Entry entry = from_record(record);
    entries_[entry.key] = entry;
  }
  while (!co_await compact()) co_await process_.sleep(disk_retry_pause);
  process_.recovered(std::views::values(entries_));
}

Task<Status> LogStore::compact() {
  std::vector<LogRecord> records;
  for (const auto& [key, entry] : entries_) records.push_back(to_record(entry));
  return log_.rewrite(std::move(records));
}

Task<Result<Entries>> LogStore::open(Open request) {
  const stalemate::Mutex::Lock lock = co_await mutex_.lock();
  const Status fenced = co_await commit({"", "open", request.epoch, request.epoch});
  if (!fenced) co_return fenced.error();
  co_return entries_;
}

Task<Status> LogStore::append(Append request) {
  if (config_.version == 1 && request.entry.value == "") {
    co_return Error{Code::invalid, "this version cannot store an empty value"};
  }
  const stalemate::Mutex::Lock lock = co_await mutex_.lock();
  const auto fence = entries_.find("");
  if (fence != entries_.end() && request.entry.epoch < fence->second.epoch &&
      !config_.skips_fencing) {
    process_.reach(write_fenced);
    co_return Error{Code::expired, "a later primary has opened the log"};
  }
  co_return co_await commit(std::move(request.entry));
}

Task<Status> LogStore::commit(Entry entry) {
  std::optional<Entry> before;
  if (entries_.contains(entry.key)) before = entries_[entry.key];
  if (before && before->request == entry.request) co_return Done{};
  if (before && before->request > entry.request) {
    co_return Error{Code::conflict, "a later write has overtaken this one"};
  }

  Status status = Done{};
  if (!log_.can_append() || log_.appends_since_rewrite() >= appends_between_compactions ||
      process_.takes(compacts_early)) {
    status = co_await compact();
  }
  if (status) status = co_await log_.append(to_record(entry));
  if (status && config_.answers_before_sync) {
    process_.spawn(sync_in_background());
  } else if (status) {
    status = co_await log_.sync();
  }
  if (!status) co_return Error{Code::interrupted, status.error().message};

  entries_[entry.key] = entry;
  process_.publish(before ? &*before : nullptr, &entry);
  co_return Done{};
}

Task<> LogStore::sync_in_background() {
  std::ignore = co_await log_.sync();
}

}  // namespace primary
