#include "plan/yaml_events.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace stalemate::sim {
namespace {

Position position_at(const yaml_mark_t& mark) {
  return {static_cast<std::uint32_t>(mark.line + 1), static_cast<std::uint32_t>(mark.column + 1)};
}

Position position_of_byte(std::string_view bytes, std::size_t offset) {
  const std::string_view before = bytes.substr(0, offset);
  return {static_cast<std::uint32_t>(std::ranges::count(before, '\n') + 1),
          static_cast<std::uint32_t>(before.size() - (before.rfind('\n') + 1) + 1)};
}

/// Why libyaml could not decode the bytes.
std::string decoding_problem(const yaml_parser_t& parser) {
  const std::string_view problem = parser.problem;
  if (!problem.starts_with("control characters")) {
    return fmt::format("this text is not {} ({}); save the file as UTF-8",
                       parser.encoding == YAML_UTF8_ENCODING ? "UTF-8" : "whole UTF-16", problem);
  }
  if (parser.problem_value != 0) {
    return fmt::format("not valid YAML: {} (U+{:04X})", problem, parser.problem_value);
  }
  return "this text has zero bytes, as UTF-32 has, and UTF-16 with no byte-order mark; save the "
         "file as UTF-8";
}

}  // namespace

YamlEvents::YamlEvents(std::string_view bytes) : bytes_(bytes) {
  using namespace std::string_view_literals;
  // libyaml takes time that grows with the square of their number, and we have no use for one.
  for (const std::string_view directive : {"\n%TAG"sv, "\r%TAG"sv, "%\0T\0A\0G"sv}) {
    if (const std::size_t at = bytes.find(directive); at != std::string_view::npos) {
      throw InputError("a %TAG directive means nothing here", position_of_byte(bytes, at + 1));
    }
  }
  if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
  yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(bytes.data()),
                               bytes.size());
}

YamlEvents::~YamlEvents() {
  yaml_event_delete(&event_);
  yaml_parser_delete(&parser_);
}

yaml_event_type_t YamlEvents::advance() {
  yaml_event_delete(&event_);
  if (yaml_parser_parse(&parser_, &event_) == 0) fail();
  return event_.type;
}

Position YamlEvents::position() const {
  return position_at(event_.start_mark);
}

std::string_view YamlEvents::scalar() const {
  return {reinterpret_cast<const char*>(event_.data.scalar.value), event_.data.scalar.length};
}

void YamlEvents::fail() const {
  if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
  if (parser_.error == YAML_READER_ERROR) {
    throw InputError(decoding_problem(parser_), position_of_byte(bytes_, parser_.problem_offset));
  }
  const std::string_view problem = parser_.problem;
  const Position position = position_at(parser_.problem_mark);
  // The scanner stops on the character that it cannot take.
  if (parser_.error == YAML_SCANNER_ERROR && *parser_.buffer.pointer == '\t') {
    throw InputError("a tab cannot indent, even an empty line; use spaces", position);
  }
  std::string cause = fmt::format("not valid YAML: {}", problem);
  if (problem.ends_with("Unicode character escape code")) {
    cause += " (for a character above U+FFFF, write the character itself, and not two \\u escapes)";
  }
  // Text from a web page has them, and they cannot be seen.
  if (const std::size_t space = bytes_.find("\u00A0"); space != std::string_view::npos) {
    const Position place = position_of_byte(bytes_, space);
    cause += fmt::format(" (there is a no-break space at {}:{})", place.line, place.column);
  }
  if (parser_.context != nullptr) {
    cause += fmt::format(", {} from line {}", parser_.context, parser_.context_mark.line + 1);
  }
  throw InputError(cause, position);
}

}  // namespace stalemate::sim
