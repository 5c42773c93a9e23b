#pragma once

#include <string>
#include <vector>

#include "stalemate/reports/quoting.hpp"

// The pieces that every page is made of. Arguments named `html` go in as they are; all others are
// text, and are escaped.
namespace stalemate::reports::html {

enum class Tone : std::uint8_t { plain, good, warning, bad };

/// A whole document. It loads nothing and runs no script, and its policy forbids both.
std::string page(std::string_view title, std::string_view body_html);

std::string element(std::string_view tag, std::string_view text, std::string_view css_class = {});
std::string wrap(std::string_view tag, std::string_view inner_html,
                 std::string_view css_class = {});
/// `path` is relative to the page.
std::string link(std::string_view path, std::string_view text);
std::string badge(std::string_view text, Tone tone);
std::string section(std::string_view heading, std::string_view inner_html);
/// One click selects all of it.
std::string command(std::string_view text);
std::string bullets(const std::vector<std::string>& lines);
std::string table(const std::vector<std::string>& headings,
                  const std::vector<std::vector<std::string>>& rows_html,
                  std::string_view css_class = {});

/// With commas between the thousands.
std::string number(std::uint64_t value);

}  // namespace stalemate::reports::html
