#include "stalemate/records/catalog.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stalemate::core {
namespace {

std::string from_peer(const std::string& peer) {
  return peer.empty() ? "" : " from " + peer;
}

template <class Entry>
std::string entry_key_text(const Entry& entry) {
  return fmt::format("{}/{} on {}{}", entry.ns, fold_case(entry.id), fold_case(entry.node),
                     from_peer(entry.peer));
}

}  // namespace

std::string fold_case(std::string_view name) {
  std::string folded(name);
  // Few names have a capital, and they are too short to repay the start of a vector loop.
  const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  for (auto letter = std::ranges::find_if(folded, is_capital); letter != folded.end(); ++letter) {
    if (is_capital(*letter)) *letter = static_cast<char>(*letter - 'A' + 'a');
  }
  return folded;
}

std::string NodeId::text() const {
  if (!*this) return "";
  return fmt::format("{:08x}-{:04x}-{:04x}-{:04x}-{:012x}", high >> 32U, high >> 16U & 0xffffU,
                     high & 0xffffU, low >> 48U, low & 0xffff'ffff'ffffU);
}

std::string Node::key_text() const {
  return fold_case(name) + from_peer(peer);
}

std::string Node::describe() const {
  return fmt::format("{} at {}, {}", name, address, id ? "ID " + id.text().substr(0, 4) : "no ID");
}

std::string Instance::key_text() const {
  return entry_key_text(*this);
}

std::string Instance::describe() const {
  const std::string text = fmt::format("an instance of {} on port {}", service, port);
  return tags ? fmt::format("{}; tags {}", text, fmt::join(*tags, ", ")) : text;
}

std::string_view Check::status_text() const {
  return details->unknown_status.empty() ? to_text(status) : details->unknown_status;
}

std::string Check::key_text() const {
  return entry_key_text(*this);
}

std::string Check::describe() const {
  return fmt::format("{} for {}", status_text(), instance.empty() ? "the node" : instance);
}

}  // namespace stalemate::core
