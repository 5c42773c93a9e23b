#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

struct sqlite3;

namespace stalemate::fuzz {

/// The little of SQLite that the history needs. Closing it rolls back what was not committed.
class Database {
 public:
  using Row = std::vector<std::string>;

  explicit Database(std::filesystem::path file);

  /// One statement, with a text for each `?`. Throws InputError if the file is at fault, and
  /// std::runtime_error for a full disk or a lock.
  std::vector<Row> run(std::string_view statement, const Row& values = {});

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace stalemate::fuzz
