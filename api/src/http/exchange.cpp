#include "stalemate/api/exchange.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

namespace stalemate::api {
namespace {

std::string_view first_named(const Fields& fields, std::string_view name) {
  const auto found = std::ranges::find(fields, name, &Fields::value_type::first);
  return found == fields.end() ? std::string_view() : std::string_view(found->second);
}

std::vector<std::string_view> parts_between(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(separator), text.size());
    if (end > 0) parts.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

std::optional<std::string> unescape(std::string_view text, char plus_means) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '%') {
      plain += text[i] == '+' ? plus_means : text[i];
      continue;
    }
    const std::string_view digits = text.substr(i + 1, 2);
    unsigned char byte = 0;
    const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr;
    if (end - digits.data() != 2) return std::nullopt;
    plain += static_cast<char>(byte);
    i += 2;
  }
  return plain;
}

}  // namespace

bool Request::has(std::string_view parameter) const {
  return std::ranges::count(query, parameter, &Fields::value_type::first) > 0;
}

std::string_view Request::parameter(std::string_view name) const {
  return first_named(query, name);
}

std::string_view Request::header(std::string_view name) const {
  return first_named(headers, name);
}

std::vector<std::string_view> Request::segments() const {
  return parts_between(path, '/');
}

Status parse_target(std::string_view target, Request& request) {
  const Error bad_escape{Code::invalid, "the URL has a % that two hex digits do not follow"};
  const std::size_t mark = std::min(target.find('?'), target.size());
  std::optional<std::string> path = unescape(target.substr(0, mark), '+');
  if (!path) return bad_escape;
  request.path = std::move(*path);

  target.remove_prefix(std::min(mark + 1, target.size()));
  for (const std::string_view pair : parts_between(target, '&')) {
    const std::size_t equals = std::min(pair.find('='), pair.size());
    auto name = unescape(pair.substr(0, equals), ' ');
    auto value = unescape(pair.substr(std::min(equals + 1, pair.size())), ' ');
    if (!name || !value) return bad_escape;
    request.query.emplace_back(std::move(*name), std::move(*value));
  }
  return Done{};
}

}  // namespace stalemate::api
