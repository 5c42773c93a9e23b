#include <algorithm>
#include <array>

#include <boost/locale/utf.hpp>
#include <fmt/format.h>

#include "stalemate/sim/plan/scenario_file.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::sim {
namespace {

bool reads_as_plain_text(std::string_view text) {
  const auto letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  const auto plain = [&](char c) {
    return letter(c) || (c >= '0' && c <= '9') || c == '-' || c == '_' || c == '.' || c == '/';
  };
  if (text.empty() || !letter(text.front()) || !std::ranges::all_of(text, plain)) return false;
  constexpr auto keywords = std::to_array<std::string_view>(
      {"y", "n", "yes", "no", "on", "off", "true", "false", "null"});
  return std::ranges::none_of(keywords, [&](std::string_view keyword) {
    return std::ranges::equal(text, keyword, [](char a, char b) { return (a | 0x20) == b; });
  });
}

/// Takes the first character off UTF-8 text. A byte that starts none gives U+FFFD.
char32_t take_character(std::string_view& text) {
  namespace utf = boost::locale::utf;
  const auto* next = text.begin();
  const utf::code_point code = utf::utf_traits<char>::decode(next, text.end());
  const bool valid = code != utf::illegal && code != utf::incomplete;
  text.remove_prefix(valid ? next - text.begin() : 1);
  return valid ? code : 0xFFFD;
}

/// Those that a YAML reader refuses, or takes for the end of a line.
bool needs_escape(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code <= 0xA0) || code == 0x2028 || code == 0x2029 ||
         code == 0xFEFF || (code >= 0xFFFD && code <= 0xFFFF);
}

/// Adds `text` as a scalar that any YAML reader takes for that text.
void print_scalar(std::string_view text, std::string& out) {
  if (reads_as_plain_text(text)) {
    out += text;
    return;
  }
  out += '"';
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t code = take_character(text);
    if (code == '\n' || code == '\t') {
      out += code == '\n' ? "\\n" : "\\t";
    } else if (needs_escape(code)) {
      const unsigned number = code;
      out += number <= 0xFF ? fmt::format("\\x{:02x}", number) : fmt::format("\\u{:04x}", number);
    } else {
      if (code == '"' || code == '\\') out += '\\';
      out += before.substr(0, before.size() - text.size());
    }
  }
  out += '"';
}

void print_value(const Value& value, std::string& out) {
  switch (value.type()) {
    case Value::Type::none:
      out += "null";
      return;
    case Value::Type::text:
      print_scalar(value.text(), out);
      return;
    case Value::Type::integer:
      out += std::to_string(value.integer());
      return;
    case Value::Type::real:
      out += fmt::format("{}", value.real());
      return;
    case Value::Type::boolean:
      out += value.flag() ? "true" : "false";
      return;
    case Value::Type::duration:
      out += stalemate::to_text(value.duration());
      return;
    default:
      break;
  }
  const bool record = value.type() == Value::Type::record;
  out += record ? '{' : '[';
  for (const Field& field : value.fields()) {
    if (&field != &value.fields().front()) out += ", ";
    if (record) {
      print_scalar(field.key, out);
      out += ": ";
    }
    print_value(field.value, out);
  }
  out += record ? '}' : ']';
}

void print_step(const Step& step, std::string& out) {
  out += step.verb->name;
  const auto& fields = step.args.fields();
  if (fields.empty()) return;
  const bool brief = fields.size() == 1 && fields.front().key == step.verb->shorthand;
  out += ": ";
  print_value(brief ? fields.front().value : step.args, out);
}

}  // namespace

std::string to_text(const Value& value) {
  std::string text;
  print_value(value, text);
  return text;
}

std::string to_text(const Step& step) {
  std::string text;
  print_step(step, text);
  return text;
}

std::string print_scenario(const Scenario& scenario) {
  std::string text = fmt::format("version: {}\n", scenario_version);
  const auto add_text = [&](std::string_view key, const std::string& value) {
    if (!value.empty()) text += fmt::format("{}: {}\n", key, to_text(Value(value)));
  };
  const auto add_names = [&](std::string_view key, const std::vector<std::string>& names) {
    if (names.empty()) return;
    text += fmt::format("{}: {}\n", key, to_text(Value::list({names.begin(), names.end()})));
  };
  add_text("name", scenario.name);
  add_text("about", scenario.about);
  add_text("source", scenario.source);
  text += fmt::format("seed: {}\n", scenario.plan.seed);
  add_names("defects", scenario.defects);
  add_names("catches", scenario.catches);
  add_names("catches-mutants", scenario.catches_mutants);
  add_names("skip", scenario.skip);
  if (scenario.checks.twin) text += "twin: true\n";
  if (scenario.checks.determinism) text += "check-determinism: true\n";

  if (!scenario.plan.world.fields().empty()) text += "world:\n";
  for (const Field& part : scenario.plan.world.fields()) {
    text += fmt::format("  {}: {}\n", to_text(Value(part.key)), to_text(part.value));
  }
  text += scenario.plan.steps.empty() ? "steps: []\n" : "steps:\n";
  for (const Step& step : scenario.plan.steps) {
    text += "  - ";
    print_step(step, text);
    text += '\n';
  }
  return text;
}

}  // namespace stalemate::sim
