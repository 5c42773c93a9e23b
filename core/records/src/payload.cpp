#include "stalemate/records/payload.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace stalemate::core {
namespace {

constexpr std::size_t most_clauses = 100;
constexpr std::size_t longest_value = 50;

void add_clauses(const nlohmann::json& value, const std::string& path,
                 std::vector<std::string>& clauses) {
  if (value.is_structured()) {
    for (const auto& item : value.items()) {
      // Paths are long enough without it.
      const bool is_implied = path.empty() && item.key() == "spec" && item.value().is_object();
      add_clauses(item.value(), is_implied ? "" : path + (path.empty() ? "" : ".") + item.key(),
                  clauses);
    }
    return;
  }
  if (value.is_null() || clauses.size() == most_clauses) return;
  std::string text = value.is_string() ? value.get<std::string>() : value.dump();
  // A semicolon would end the clause.
  std::ranges::replace_if(text, [](char letter) { return letter == ';' || letter == '\n'; }, ' ');
  clauses.push_back(fmt::format("{}: {:.{}}{}", path, text, longest_value,
                                text.size() > longest_value ? "..." : ""));
}

}  // namespace

std::string JsonText::describe() const {
  if (text().empty()) return {};
  std::vector<std::string> clauses;
  add_clauses(nlohmann::json::parse(text(), nullptr, false), "", clauses);
  return fmt::format("{}", fmt::join(clauses, "; "));
}

}  // namespace stalemate::core
