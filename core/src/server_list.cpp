#include "stalemate/core/server_list.hpp"

#include <algorithm>

namespace stalemate::core {

ServerList::ServerList(Process& process, std::vector<Address> servers)
    : process_(process), servers_(std::move(servers)) {
  STALEMATE_ASSERT(!servers_.empty());
  const auto self = std::ranges::find(servers_, process.address());
  if (self != servers_.end()) {
    current_ = static_cast<std::size_t>(self - servers_.begin());
  } else if (servers_.size() > 1) {
    current_ = process.ports().random("first-server", {}) % servers_.size();
  }
}

}  // namespace stalemate::core
