// A story as text, and as a graph for Graphviz.
#include <fmt/format.h>

#include "stalemate/reports/quoting.hpp"
#include "stalemate/reports/story.hpp"
#include "story/phrases.hpp"

namespace stalemate::reports {
namespace {

using Kind = Story::Line::Kind;

constexpr std::size_t label_width = 60;

std::string one_line(std::string_view text) {
  std::string line;
  for (const char character : printable(text)) {
    line += character == '\n' ? "\\n" : character == '\t' ? "\\t" : std::string(1, character);
  }
  return line;
}

std::string sentence(const Story& story, const Story::Line& line) {
  const bool is_step = line.kind == Kind::request || line.kind == Kind::fault;
  if (is_step) return line.text;
  return fmt::format("{} {}{}", story.name_of(line.process), line.text,
                     line.location.empty() ? "" : "  [" + line.location + "]");
}

/// A quoted string, wrapped and set flush left. Graphviz reads entities in these, so markup()
/// takes care of quotes and of what is not UTF-8, and only backslashes are left.
std::string dot_label(const std::vector<std::string>& paragraphs) {
  std::string label = "\"";
  for (const std::string& paragraph : paragraphs) {
    std::size_t column = 0;
    for (const char character : markup(one_line(paragraph))) {
      const bool wraps = ++column > label_width && character == ' ';
      if (wraps) column = 0;
      label += wraps ? "\\l" : character == '\\' ? "\\\\" : std::string(1, character);
    }
    label += "\\l";
  }
  return label + "\"";
}

std::string_view dot_style(const Story::Line& line) {
  if (line.did_harm) return ", color=red, penwidth=2";
  if (line.kind == Kind::fault || line.kind == Kind::strike)
    return ", style=filled, fillcolor=moccasin";
  return line.kind == Kind::request ? ", style=filled, fillcolor=lightblue" : "";
}

}  // namespace

std::vector<std::string> to_lines(const Story& story) {
  const sim::Violation& violation = story.violation;
  std::vector<std::string> lines{fmt::format("{}: {}", violation.invariant, violation.what)};
  if (story.steps_left_out > 0)
    lines.back() += fmt::format(" (after {})", counted(story.steps_left_out, "earlier step"));
  for (const Story::Line& line : story.lines) {
    lines.push_back(fmt::format("{:>9} {} {}", time_text(story.moment(line.event).time),
                                line.did_harm ? '!' : ' ', sentence(story, line)));
  }
  const std::string subject = story.records.empty() ? "" : " of " + story.records.front().name;
  lines.push_back(fmt::format("{:>9}   the check{} fails, at event {}", time_text(violation.at),
                              subject, violation.event));
  lines.push_back(" expected   " + violation.expected);
  lines.push_back("    found   " + violation.actual);
  for (std::string& line : lines) line = one_line(line);
  return lines;
}

std::string to_dot(const Story& story) {
  std::string dot = "digraph story {\n  node [shape=box, fontname=\"sans-serif\", fontsize=10];\n";
  std::vector<bool> has_effect(story.lines.size());
  for (std::size_t index = 0; index < story.lines.size(); ++index) {
    const Story::Line& line = story.lines[index];
    dot += fmt::format("  line{} [label={}{}];\n", index + 1,
                       dot_label({time_text(story.moment(line.event).time), sentence(story, line)}),
                       dot_style(line));
    for (const std::size_t cause : line.causes) {
      dot += fmt::format("  line{} -> line{};\n", cause + 1, index + 1);
      has_effect[cause] = true;
    }
  }
  const sim::Violation& violation = story.violation;
  dot += fmt::format("  violation [label={}, style=filled, fillcolor=mistyrose];\n",
                     dot_label({violation.invariant + ": " + violation.what,
                                "expected " + violation.expected, "found " + violation.actual}));
  // A fault works by what it prevents, so no message leads from it. It is known to matter by trial.
  for (std::size_t index = 0; index < story.lines.size(); ++index) {
    if (has_effect[index]) continue;
    dot += fmt::format("  line{} -> violation{};\n", index + 1,
                       story.lines[index].did_harm ? "" : " [style=dashed]");
  }
  return dot + "}\n";
}

}  // namespace stalemate::reports
