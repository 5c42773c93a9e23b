// Time runs down the page, so that the picture keeps its width however long the story is.
#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "html/page.hpp"
#include "html/pictures.hpp"
#include "story/phrases.hpp"

namespace stalemate::reports::html {
namespace {

/// At this width, a phone shows the text at nearly its own size.
constexpr double width = 380;
constexpr double left = 62;
constexpr double row_height = 38;
constexpr double name_height = 15;
constexpr double mark_radius = 9;
/// Of the picture's font, with a little to spare.
constexpr double letter_width = 6.2;

class Swimlanes {
 public:
  explicit Swimlanes(const Story& story) : story_(story) {
    for (const Story::Line& line : story.lines) add_lane(line.process);
    for (const Story::Band& band : story.faults) add_lane(band.victim);
  }

  std::string draw() const {
    return fmt::format(
        "<svg class=\"lanes\" viewBox=\"0 0 {} {}\" role=\"img\" aria-label=\"The story's lines, "
        "on a lane for "
        "each process\">\n{}{}{}{}</svg>",
        width, bottom() + name_height, bands(), lanes(), arrows(), marks());
  }

 private:
  void add_lane(Address process) {
    if (process != Address::nobody) lanes_.try_emplace(process, lanes_.size());
  }

  double lane_width() const {
    return (width - left) / static_cast<double>(std::max<std::size_t>(lanes_.size(), 1));
  }
  double x_of(Address process) const {
    return left + lane_width() * (static_cast<double>(lanes_.at(process)) + 0.5);
  }
  /// Each name has a row of its own above the lines, and the violation has the row after the last.
  double y_of(std::size_t row) const {
    return name_height * static_cast<double>(lanes_.size()) +
           row_height * (static_cast<double>(row) + 0.8);
  }
  double bottom() const { return y_of(story_.lines.size()); }
  std::size_t row_of(EventNumber event) const {
    return std::ranges::lower_bound(story_.lines, event, {}, &Story::Line::event) -
           story_.lines.begin();
  }

  /// Centred on `x` as far as the edges allow. One that is too long is cut, and has a tooltip.
  static std::string label(std::string_view css_class, double x, double y,
                           const std::string& whole) {
    constexpr auto most_letters = static_cast<std::size_t>((width - left) / letter_width);
    std::string text = whole;
    if (text.size() > most_letters) {
      const std::size_t space = text.rfind(' ', most_letters - 4);
      text = text.substr(0, space != std::string::npos ? space : most_letters - 4) + " ...";
    }
    const double half = letter_width * static_cast<double>(text.size()) / 2;
    return fmt::format("<text class=\"{} middle\" x=\"{:.1f}\" y=\"{:.1f}\">{}{}</text>\n",
                       css_class, std::max(left + half, std::min(x, width - half)), y,
                       text != whole ? element("title", whole) : "", markup(text));
  }

  std::string bands() const {
    std::string svg;
    for (const Story::Band& band : story_.faults) {
      const bool everyone = band.victim == Address::nobody;
      const double breadth = everyone ? width - left : std::min(lane_width(), 4 * mark_radius);
      const double top = y_of(row_of(band.from)) - mark_radius;
      const double end = band.until != 0 ? y_of(row_of(band.until)) - row_height / 2 : bottom();
      svg += fmt::format(
          "<rect class=\"band\" x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\"/>",
          everyone ? left : x_of(band.victim) - breadth / 2, top, breadth,
          std::max(end - top, 2 * mark_radius));
      svg += label("band-name", everyone ? width / 2 : x_of(band.victim), top - 4, band.label);
    }
    return svg;
  }

  std::string lanes() const {
    std::string rules;
    std::string names;
    for (const auto& [process, index] : lanes_) {
      const double y = name_height * static_cast<double>(index + 1);
      rules += fmt::format("<path class=\"rule\" d=\"M{:.1f} {:.1f}V{:.1f}\"/>", x_of(process), y,
                           bottom());
      names += label("name", x_of(process), y - 3, story_.name_of(process));
    }
    return rules + names;
  }

  /// Each runs down its cause's lane, and then across to the line that it prompts.
  std::string arrows() const {
    std::string strokes;
    std::string labels;
    for (std::size_t row = 0; row < story_.lines.size(); ++row) {
      const Story::Line& line = story_.lines[row];
      if (!line.prompted_by) continue;
      const double from = x_of(story_.lines[*line.prompted_by].process);
      const double way = x_of(line.process) > from ? 1 : -1;
      const double tip = x_of(line.process) - way * (mark_radius + 1);
      strokes += fmt::format("M{0:.1f} {1:.1f}V{2:.1f}H{3:.1f}m{4} -4l{5} 4l{4} 4", from,
                             y_of(*line.prompted_by), y_of(row), tip, -6 * way, 6 * way);
      labels += label("message", (from + tip) / 2, y_of(row) - mark_radius - 4, line.message);
    }
    return fmt::format("<path class=\"path\" d=\"{}\"/>\n{}", strokes, labels);
  }

  std::string time_label(std::size_t row, Instant time) const {
    return fmt::format("<text class=\"end\" x=\"{}\" y=\"{:.1f}\" dy=\"4\">{}</text>\n", left - 4,
                       y_of(row), time_text(time));
  }

  std::string marks() const {
    std::string svg;
    for (std::size_t row = 0; row < story_.lines.size(); ++row) {
      const Story::Line& line = story_.lines[row];
      svg += fmt::format(
          "<g><title>{4}</title><circle class=\"{2}\" cx=\"{0:.1f}\" cy=\"{1:.1f}\" r=\"{5}\"/>"
          "<text class=\"digit\" x=\"{0:.1f}\" y=\"{1:.1f}\" dy=\"4\">{3}</text></g>\n",
          x_of(line.process), y_of(row), mark_of(line), row + 1, markup(line.text), mark_radius);
      svg += time_label(row, story_.moment(line.event).time);
    }
    return svg + time_label(story_.lines.size(), story_.violation.at) +
           fmt::format("<path class=\"verdict\" d=\"M{} {:.1f}H{}\"/>\n", left, bottom(), width);
  }

  const Story& story_;
  /// In order of appearance.
  std::map<Address, std::size_t> lanes_;
};

}  // namespace

std::string_view mark_of(const Story::Line& line) {
  using Kind = Story::Line::Kind;
  if (line.did_harm) return "harm";
  if (line.kind == Kind::fault || line.kind == Kind::strike) return "fault";
  return line.kind == Kind::request ? "request" : "act";
}

std::string swimlanes(const Story& story) {
  return Swimlanes(story).draw();
}

}  // namespace stalemate::reports::html
