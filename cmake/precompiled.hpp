// The headers that nearly every library reads. Each file must still include what it uses.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <deque>
#include <filesystem>
#include <fstream>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <sstream>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "stalemate/runtime/process.hpp"

namespace stalemate::precompiled {

/// Never called. The templates that it uses are instantiated here once, and not in each library.
inline std::string instantiate(const std::string& text) {
  nlohmann::json document = nlohmann::json::parse(text);
  document["record"] = {{"text", text}, {"number", 1}, {"flag", true}};
  std::vector<std::string> list{text};
  list.push_back(document.value("text", text));
  const std::set<std::string> set(list.begin(), list.end());
  std::map<std::string, std::string> map;
  map[text] = document.dump();
  return fmt::format("{}{}{}", text, set.size(), fmt::join(list, ""));
}

}  // namespace stalemate::precompiled
