#include "nights/database.hpp"

#include <sqlite3.h>

#include "stalemate/sim/plan/input_error.hpp"

namespace stalemate::fuzz {
namespace {

/// For another `report` on the same history to finish.
constexpr int busy_timeout_ms = 120'000;

}  // namespace

Database::Database(std::filesystem::path file)
    : file_(std::move(file)), connection_(nullptr, sqlite3_close) {
  sqlite3* opened = nullptr;
  // Absolute, so that SQLite cannot take it for ":memory:" or a URI.
  const int status = sqlite3_open(absolute(file_).c_str(), &opened);
  connection_.reset(opened);
  if (status != SQLITE_OK) fail();
  sqlite3_busy_timeout(opened, busy_timeout_ms);
}

void Database::fail() const {
  const int code = sqlite3_errcode(connection_.get());
  const std::string cause =
      file_.string() + ": cannot use it as a history: " + sqlite3_errmsg(connection_.get());
  if (code == SQLITE_FULL || code == SQLITE_IOERR || code == SQLITE_BUSY)
    throw std::runtime_error(cause);
  throw sim::InputError(cause);
}

std::vector<Database::Row> Database::run(std::string_view statement, const Row& values) {
  sqlite3_stmt* prepared = nullptr;
  const int size = static_cast<int>(statement.size());
  if (sqlite3_prepare_v2(connection_.get(), std::to_address(statement.begin()), size, &prepared,
                         nullptr) != SQLITE_OK)
    fail();
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(prepared, sqlite3_finalize);
  int place = 0;
  for (const std::string& value : values) {
    if (sqlite3_bind_text64(prepared, ++place, value.data(), value.size(), nullptr, SQLITE_UTF8) !=
        SQLITE_OK)
      fail();
  }

  std::vector<Row> rows;
  for (int status = sqlite3_step(prepared); status != SQLITE_DONE;
       status = sqlite3_step(prepared)) {
    if (status != SQLITE_ROW) fail();
    Row& row = rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(prepared); ++column) {
      const unsigned char* text = sqlite3_column_text(prepared, column);
      row.emplace_back(text, text + sqlite3_column_bytes(prepared, column));
    }
  }
  return rows;
}

}  // namespace stalemate::fuzz
