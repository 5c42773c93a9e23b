// The formats of text that a schema can ask for.
#include <algorithm>
#include <array>
#include <chrono>

#include <arpa/inet.h>
#include <fmt/chrono.h>

#include "schema/parts.hpp"
#include "stalemate/core/objects/names.hpp"

namespace stalemate::core::schema {
namespace {

std::optional<std::chrono::sys_days> day_from(const std::string& text) {
  static const RE2 form(R"((\d{4})-(\d\d)-(\d\d))");
  int year = 0;
  unsigned month = 0;
  unsigned day = 0;
  if (!RE2::FullMatch(text, form, &year, &month, &day)) return std::nullopt;
  const auto date = std::chrono::year(year) / std::chrono::month(month) / std::chrono::day(day);
  return date.ok() ? std::optional(std::chrono::sys_days(date)) : std::nullopt;
}

bool is_address(const std::string& text, int family) {
  std::array<unsigned char, sizeof(in6_addr)> bytes{};
  return inet_pton(family, text.c_str(), bytes.data()) == 1;
}

bool is_cidr(const std::string& text) {
  static const RE2 form(R"((.*)/(\d{1,3}))");
  std::string address;
  int bits = 0;
  return RE2::FullMatch(text, form, &address, &bits) &&
         ((is_address(address, AF_INET) && bits <= 32) ||
          (is_address(address, AF_INET6) && bits <= 128));
}

/// Null if no pattern describes that format. Check digits are not checked.
const RE2* pattern_of_format(std::string_view format) {
  // It is never destroyed, since a LazyRE2 would not free its pattern, and that would be a leak.
  static const auto& patterns = *[] {
    constexpr auto texts = std::to_array<std::pair<const char*, const char*>>({
        {"bsonobjectid", "[[:xdigit:]]{24}"},
        {"creditcard", R"((\D*\d){13,16}\D*)"},
        {"duration",
         R"((?i)[-+]?0|[-+]?((\d+\.?\d*|\.\d+)(ns|us|µs|μs|ms|s|m|h))+|)"
         R"(.*\d\s*(ns|us|µs|ms|s|m|hr?|d|wk?|(nano|micro|milli|sec|min|hour|day|week)\pL*)(\PL.*)?)"},
        {"email", R"([^\s@<>]+@[^\s@<>]+|[^<>]*<[^\s@<>]+@[^\s@<>]+>)"},
        {"hexcolor", "#?([[:xdigit:]]{3}){1,2}"},
        {"hostname",
         R"([\pL\pS\d](-?[\pL\pS\d]{0,62})?|([\pL\pS\d]([-\pL\pS\d]*[\pL\pS\d])?\.)+\pL{2,63})"},
        {"isbn", R"(([-\s]*\d){9}([-\s]*[\dX]|([-\s]*\d){4}))"},
        {"isbn10", R"(([-\s]*\d){9}[-\s]*[\dX])"},
        {"isbn13", R"(([-\s]*\d){13})"},
        {"mac",
         R"([[:xdigit:]]{2}([-:][[:xdigit:]]{2}){5}(([-:][[:xdigit:]]{2}){2}(([-:][[:xdigit:]]{2}){12})?)?|)"
         R"([[:xdigit:]]{4}(\.[[:xdigit:]]{4}){2,3})"},
        {"rgbcolor",
         R"(rgb\((\s*(25[0-5]|2[0-4]\d|1?\d?\d)\s*,){2}\s*(25[0-5]|2[0-4]\d|1?\d?\d)\s*\))"},
        {"ssn", R"(\d{3}[- ]\d\d[- ]\d{4})"},
        {"uri", R"(\*|([[:alpha:]][-+.[:alnum:]]*:|/)[^[:cntrl:]]*)"},
        {"uuid", R"((?i)[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12})"},
        {"uuid3", R"((?i)[\da-f]{8}-?[\da-f]{4}-?3[\da-f]{3}-?[\da-f]{4}-?[\da-f]{12})"},
        {"uuid4", R"((?i)[\da-f]{8}-?[\da-f]{4}-?4[\da-f]{3}-?[89ab][\da-f]{3}-?[\da-f]{12})"},
        {"uuid5", R"((?i)[\da-f]{8}-?[\da-f]{4}-?5[\da-f]{3}-?[89ab][\da-f]{3}-?[\da-f]{12})"},
    });
    auto* const lazy = new std::map<std::string_view, LazyRE2>;
    for (const auto& [name, text] : texts) (*lazy)[name].pattern_ = text;
    return lazy;
  }();
  const auto found = patterns.find(format);
  return found == patterns.end() ? nullptr : found->second.get();
}

}  // namespace

bool is_base64(std::string_view text) {
  static const RE2 form("(?:[[:alnum:]+/]{4})*(?:[[:alnum:]+/]{2}==|[[:alnum:]+/]{3}=)?");
  return RE2::FullMatch({text.data(), text.size()}, form);
}

std::string to_base64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < 3; ++i)
      bits = bits << 8U | (i < count ? static_cast<unsigned char>(bytes[at + i]) : 0U);
    for (std::size_t i = 0; i < 4; ++i)
      text += i <= count ? digits[bits >> (18 - 6 * i) & 63U] : '=';
  }
  return text;
}

std::string utc_text(std::int64_t unix_seconds, std::string_view fraction) {
  const std::tm utc = fmt::gmtime(static_cast<std::time_t>(unix_seconds));
  return fmt::format("{:04}-{:%m-%dT%H:%M:%S}{}Z", utc.tm_year + 1900, utc, fraction);
}

std::optional<std::string> canonical_time(const std::string& text, bool with_microseconds) {
  static const RE2 form(
      R"((.{10})T([01]\d|2[0-3]):([0-5]\d):([0-5]\d)(\.\d+)?(Z|[-+](?:[01]\d|2[0-4]):[0-5]\d))");
  std::string date;
  std::string fraction;
  std::string zone;
  int hour = 0;
  int minute = 0;
  int second = 0;
  if (!RE2::FullMatch(text, form, &date, &hour, &minute, &second, &fraction, &zone))
    return std::nullopt;
  const auto day = day_from(date);
  if (!day || (with_microseconds && fraction.size() != 7)) return std::nullopt;
  if (zone != "Z")
    minute -=
        (zone[0] == '-' ? -1 : 1) * (std::stoi(zone.substr(1)) * 60 + std::stoi(zone.substr(4)));
  const std::time_t time = std::chrono::seconds(day->time_since_epoch()).count() +
                           std::time_t{hour * 60 + minute} * 60 + second;
  std::string utc = utc_text(time, with_microseconds ? fraction : "");
  // The zone can push it out of the years that have four digits.
  return RE2::FullMatch(utc, form) && !utc.starts_with('-') ? std::optional(std::move(utc))
                                                            : std::nullopt;
}

bool has_format(const std::string& text, std::string_view format) {
  if (format.empty()) return true;
  std::string name(format);
  std::erase(name, '-');
  if (name == "byte") return !text.empty() && is_base64(text);
  if (name == "date") return day_from(text).has_value();
  if (name == "datetime") {
    std::string capitals = text;
    std::ranges::replace(capitals, 't', 'T');
    std::ranges::replace(capitals, 'z', 'Z');
    return canonical_time(capitals, false).has_value();
  }
  if (name == "ipv4") return is_address(text, AF_INET);
  if (name == "ipv6") return is_address(text, AF_INET6);
  if (name == "cidr") return is_cidr(text);
  if (name == "k8sshortname") return is_dns_label(text);
  if (name == "k8slongname") return is_dns_subdomain(text);
  const RE2* pattern = pattern_of_format(name);
  return pattern == nullptr || RE2::FullMatch(text, *pattern);
}

}  // namespace stalemate::core::schema
