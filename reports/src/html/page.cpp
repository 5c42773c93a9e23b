#include "html/page.hpp"

#include <array>

#include <fmt/format.h>

#include "html/style.hpp"

namespace stalemate::reports::html {

std::string page(std::string_view title, std::string_view body_html) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{} · Stalemate</title>
<style>{}</style>
</head>
<body>
{}</body>
</html>
)",
                     markup(title), style_sheet, body_html);
}

std::string wrap(std::string_view tag, std::string_view inner_html, std::string_view css_class) {
  const std::string attribute = css_class.empty() ? "" : fmt::format(" class=\"{}\"", css_class);
  const bool is_inline =
      tag == "span" || tag == "code" || tag == "b" || tag == "ins" || tag == "del";
  return fmt::format("<{0}{1}>{2}</{0}>{3}", tag, attribute, inner_html, is_inline ? "" : "\n");
}

std::string element(std::string_view tag, std::string_view text, std::string_view css_class) {
  return wrap(tag, markup(text), css_class);
}

std::string link(std::string_view path, std::string_view text) {
  std::string address;
  for (const unsigned char byte : path) {
    const bool plain = byte < 0x80 && (std::isalnum(byte) != 0 ||
                                       std::string_view("-_./").find(static_cast<char>(byte)) !=
                                           std::string_view::npos);
    address += plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return fmt::format("<a href=\"{}\">{}</a>", address, markup(text));
}

std::string badge(std::string_view text, Tone tone) {
  static constexpr std::array classes{"badge", "badge good", "badge warning", "badge bad"};
  return element("span", text, classes.at(static_cast<std::size_t>(tone))) + " ";
}

std::string section(std::string_view heading, std::string_view inner_html) {
  return wrap("section", element("h2", heading) + std::string(inner_html));
}

std::string command(std::string_view text) {
  return element("pre", text, "command");
}

std::string bullets(const std::vector<std::string>& lines) {
  std::string items;
  for (const std::string& line : lines) items += element("li", line);
  return items.empty() ? "" : wrap("ul", items, "lines");
}

std::string table(const std::vector<std::string>& headings,
                  const std::vector<std::vector<std::string>>& rows_html,
                  std::string_view css_class) {
  std::string inner;
  for (const std::string& heading : headings) inner += element("th", heading);
  if (!inner.empty()) inner = wrap("tr", inner);
  for (const std::vector<std::string>& row : rows_html) {
    std::string cells;
    for (const std::string& cell : row) cells += wrap("td", cell);
    inner += wrap("tr", cells);
  }
  return wrap("div", wrap("table", inner, css_class), "scrolls");
}

std::string number(std::uint64_t value) {
  std::string digits = std::to_string(value);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

}  // namespace stalemate::reports::html
