#include "rules/document_rules.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

#include <arpa/inet.h>
#include <fmt/format.h>

namespace stalemate::core {
namespace {

using Ipv6 = std::array<std::uint8_t, 16>;

std::optional<Ipv6> ipv6_from(std::string_view text) {
  Ipv6 bytes{};
  if (::inet_pton(AF_INET6, std::string(text).c_str(), bytes.data()) != 1) return std::nullopt;
  return bytes;
}

bool is_special(std::uint32_t address) {
  return address == 0 || address >> 24U == 127 || address >> 16U == 0xA9FE ||
         address >> 8U == 0xE00000;
}

bool is_special(Ipv6 address) {
  if (address[0] == 0xFE) return (address[1] & 0xC0U) == 0x80;
  if (address[0] == 0xFF) return (address[1] & 0x0FU) == 2;
  address.back() &= 0xFEU;
  return address == Ipv6{};
}

}  // namespace

Status admit_document(DocumentRule rule, Object& proposed, const Object* stored) {
  if (stored != nullptr && stored->spec == proposed.spec) return Done{};
  DocumentWrite write{proposed, manifest::from_json_text(proposed.spec.as<JsonText>())};
  if (stored != nullptr) write.before = manifest::from_json_text(stored->spec.as<JsonText>());
  rule(write);
  proposed.spec = Payload(manifest::to_json_text(write.content));
  return write.errors.status(proposed);
}

void check_conditions(FieldErrors& errors, const manifest::Json& status) {
  std::set<manifest::Json> types;
  for_each_item(status, "conditions", "status",
                [&](const manifest::Json& condition, const std::string& at) {
                  const manifest::Json& type = member_of(condition, "type");
                  if (!types.insert(type).second) errors.duplicate(at + ".type", type);
                  errors.check_qualified_name(at + ".type", type);
                  errors.check_choice(at + ".status", member_of(condition, "status"),
                                      {"False", "True", "Unknown"});
                  for (const char* field : {"lastTransitionTime", "reason"}) {
                    if (text_in(member_of(condition, field)).empty())
                      errors.required(at + "." + field);
                  }
                });
}

void check_data_key(FieldErrors& errors, std::string_view map, const std::string& key) {
  constexpr std::size_t longest = 253;
  const auto is_allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
  };
  if (key.empty() || key.size() > longest || !std::ranges::all_of(key, is_allowed)) {
    errors.invalid(fmt::format("{}[{:.300}]", map, key), key,
                   "a key is at most 253 letters, digits, '-', '_' or '.'");
  } else if (key == "." || key.starts_with("..")) {
    errors.invalid(fmt::format("{}[{}]", map, key), key, "must not be '.', or start with '..'");
  }
}

std::size_t decoded_size(std::string_view base64) {
  return (base64.find_last_not_of('=') + 1) * 3 / 4;
}

std::optional<std::uint32_t> ipv4_from(std::string_view text) {
  in_addr address{};
  if (::inet_pton(AF_INET, std::string(text).c_str(), &address) != 1) return std::nullopt;
  return ntohl(address.s_addr);
}

bool is_ipv6(std::string_view text) {
  return ipv6_from(text).has_value();
}

void check_routable_address(FieldErrors& errors, const std::string& path,
                            const manifest::Json& address) {
  const auto short_form = ipv4_from(text_in(address));
  const auto long_form = ipv6_from(text_in(address));
  if (!short_form && !long_form) {
    errors.invalid(path, address, "must be a valid IP address, such as 10.9.8.7 or 2001:db8::ffff");
  } else if (short_form ? is_special(*short_form) : is_special(*long_form)) {
    errors.invalid(path, address, "may not be unspecified, a loopback address or link-local");
  }
}

void check_protocol(FieldErrors& errors, const std::string& port_path, const manifest::Json& port) {
  errors.check_choice(port_path + ".protocol", member_of(port, "protocol"), {"SCTP", "TCP", "UDP"});
  if (port.contains("appProtocol"))
    errors.check_qualified_name(port_path + ".appProtocol", port["appProtocol"]);
}

}  // namespace stalemate::core
