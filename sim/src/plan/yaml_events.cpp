#include "plan/yaml_events.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>

namespace stalemate::sim {
namespace {

Position position_at(const yaml_mark_t& mark) {
  return {static_cast<std::uint32_t>(mark.line + 1), static_cast<std::uint32_t>(mark.column + 1)};
}

/// Editors leave tabs on empty lines and before comments. YAML 1.2 allows that; libyaml does not.
void blank_idle_tabs(std::string& text) {
  for (std::size_t line = 0; line < text.size();) {
    const std::size_t content = std::min(text.find_first_not_of(" \t", line), text.size());
    if (content == text.size() || text[content] == '\n' || text[content] == '#') {
      std::fill(&text[line], &text[content], ' ');
    }
    line = std::min(text.find('\n', content), text.size()) + 1;
  }
}

/// Zero unless the text starts with \uXXXX.
unsigned escaped_unit(std::string_view text) {
  unsigned unit = 0;
  if (text.size() < 6 || !text.starts_with("\\u")) return 0;
  return std::from_chars(&text[2], &text[2] + 4, unit, 16).ptr == &text[2] + 4 ? unit : 0;
}

/// JSON spells a character above U+FFFF as two escapes, and YAML as one.
void join_surrogates(std::string& text) {
  const std::size_t first = text.find_first_not_of(" \t\n");
  if (first == std::string::npos || text[first] != '{') return;
  std::string joined;
  for (std::string_view rest = text; !rest.empty();) {
    const unsigned high = escaped_unit(rest);
    const unsigned low = high >> 10U == 0xD800 >> 10U ? escaped_unit(rest.substr(6)) : 0;
    if (low >> 10U == 0xDC00 >> 10U) {
      joined += fmt::format("\\U{:08X}", 0x10000 + ((high & 0x3FFU) << 10U) + (low & 0x3FFU));
      rest.remove_prefix(12);
    } else {
      const std::string_view taken = rest.substr(0, rest[0] == '\\' ? 2 : rest.find('\\'));
      joined += taken;
      rest.remove_prefix(taken.size());
    }
  }
  text = std::move(joined);
}

}  // namespace

YamlEvents::YamlEvents(std::string_view bytes) : source_(bytes) {
  std::string& text = source_.text;
  blank_idle_tabs(text);
  join_surrogates(text);
  // libyaml takes time that grows with the square of their number, and we have no use for one.
  if (const std::size_t directive = text.find("\n%TAG"); directive != std::string::npos) {
    throw InputError("a scenario has no %TAG", source_.position_of(directive + 1));
  }
  if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
  yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
  yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text.data()),
                               text.size());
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
  const std::string_view text(reinterpret_cast<const char*>(event_.data.scalar.value),
                              event_.data.scalar.length);
  if (source_.damaged && text.find(replacement_character) != std::string_view::npos) {
    throw InputError("this text is not UTF-8; save the file as UTF-8", position());
  }
  return text;
}

void YamlEvents::fail() const {
  if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
  const std::string_view problem = parser_.problem;
  if (parser_.error == YAML_READER_ERROR) {
    throw InputError(fmt::format("not valid YAML: {} (U+{:04X})", problem, parser_.problem_value),
                     source_.position_of(parser_.problem_offset));
  }
  const Position position = position_at(parser_.problem_mark);
  if (source_.from(position).starts_with('\t')) {
    throw InputError("a tab cannot indent; use spaces", position);
  }
  std::string cause = fmt::format("not valid YAML: {}", problem);
  // Text from a web page has them, and they cannot be seen.
  if (const std::size_t space = source_.text.find("\u00A0"); space != std::string::npos) {
    const Position place = source_.position_of(space);
    cause += fmt::format(" (there is a no-break space at {}:{})", place.line, place.column);
  }
  if (parser_.context != nullptr) {
    cause += fmt::format(", {} from line {}", parser_.context, parser_.context_mark.line + 1);
  }
  throw InputError(cause, position);
}

}  // namespace stalemate::sim
