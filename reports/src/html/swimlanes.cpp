#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "html/page.hpp"
#include "html/pictures.hpp"
#include "story/phrases.hpp"

namespace stalemate::reports::html {
namespace {

constexpr double width = 1100;
constexpr double left = 190;
constexpr double right = width - 45;
constexpr double lane_height = 40;
constexpr double axis_height = 24;
constexpr std::size_t longest_name = 26;

class Swimlanes {
 public:
  explicit Swimlanes(const Story& story) : story_(story) {
    for (const Story::Line& line : story.lines) add_lane(line.process);
    for (const Story::Band& band : story.faults) add_lane(band.victim);
    for (const auto& [from, to] : story.path) add_lane(story.moment(to).process);
    for (const Story::Line& line : story.lines) add_lane(story.moment(line.event).process);
  }

  std::string draw() const {
    return fmt::format(
        "<svg viewBox=\"0 0 {} {}\" role=\"img\" aria-label=\"The story's lines, on a lane for "
        "each process\">\n{}{}{}{}</svg>",
        width, bottom() + axis_height, bands(), lanes(), path(), marks());
  }

 private:
  void add_lane(Address process) {
    if (process != Address::nobody) lanes_.try_emplace(process, lanes_.size());
  }

  double bottom() const {
    return lane_height * static_cast<double>(std::max<std::size_t>(lanes_.size(), 1));
  }
  double y_of(Address process) const {
    return lane_height * (static_cast<double>(lanes_.at(process)) + 0.6);
  }

  /// The violation has the column after the last line's.
  double x_of_column(double column) const {
    return left + 20 +
           (right - left - 20) * column /
               static_cast<double>(std::max<std::size_t>(story_.lines.size(), 1));
  }

  double x_of(EventNumber event) const {
    const auto& lines = story_.lines;
    const auto next = std::ranges::lower_bound(lines, event, {}, &Story::Line::event);
    const auto column = static_cast<double>(next - lines.begin());
    if (next == lines.begin()) return x_of_column(0);
    const EventNumber from = std::prev(next)->event;
    const EventNumber to =
        next != lines.end() ? next->event : std::max(story_.violation.event, event);
    return x_of_column(column - static_cast<double>(to - event) / static_cast<double>(to - from));
  }

  std::string bands() const {
    std::string svg;
    std::map<Address, int> labels;
    for (const Story::Band& band : story_.faults) {
      const bool everyone = band.victim == Address::nobody;
      const double top = everyone ? 0 : y_of(band.victim) - lane_height * 0.6;
      const double from = x_of(band.from);
      svg += fmt::format(
          "<rect class=\"band\" x=\"{:.1f}\" y=\"{:.1f}\" width=\"{:.1f}\" height=\"{:.1f}\"/>"
          "<text class=\"band-name\" x=\"{:.1f}\" y=\"{:.1f}\">{}</text>\n",
          from, top, std::max((band.until != 0 ? x_of(band.until) : right) - from, 4.0),
          everyone ? bottom() : lane_height, from + 4,
          top + (labels[band.victim]++ % 2 == 0 ? 11 : lane_height - 3), markup(band.label));
    }
    return svg;
  }

  /// With a tick for each of a process's other events, as far as there are pixels for them.
  std::string lanes() const {
    std::string svg;
    for (const auto& [process, index] : lanes_) {
      const std::string& name = story_.name_of(process);
      svg += fmt::format(
          "<text class=\"name end\" x=\"{0}\" y=\"{1:.1f}\"{5}>{2}</text>"
          "<line class=\"rule\" x1=\"{3}\" x2=\"{6}\" y1=\"{4:.1f}\" y2=\"{4:.1f}\"/>\n",
          left - 8, y_of(process) + 4, markup(name), left, y_of(process),
          name.size() > longest_name ? R"( textLength="178" lengthAdjust="spacingAndGlyphs")" : "",
          right);
    }
    std::set<std::pair<Address, int>> ticks;
    const EventNumber first =
        story_.lines.empty() ? story_.violation.event : story_.lines.front().event;
    for (EventNumber event = std::max<EventNumber>(first, 1); event <= story_.events.size();
         ++event) {
      const Address process = story_.moment(event).process;
      if (lanes_.contains(process)) ticks.emplace(process, static_cast<int>(x_of(event)));
    }
    std::string strokes;
    for (const auto& [process, x] : ticks)
      strokes += fmt::format("M{} {:.0f}v6", x, y_of(process) - 3);
    return svg + fmt::format("<path class=\"tick\" d=\"{}\"/>\n", strokes);
  }

  std::string path() const {
    std::string strokes;
    for (const auto& [from, to] : story_.path) {
      strokes +=
          fmt::format("M{:.1f} {:.1f}L{:.1f} {:.1f}", x_of(from), y_of(story_.moment(from).process),
                      x_of(to), y_of(story_.moment(to).process));
    }
    return fmt::format("<path class=\"path\" d=\"{}\"/>\n", strokes);
  }

  std::string time_label(double x, Instant time) const {
    return fmt::format("<text class=\"middle\" x=\"{:.1f}\" y=\"{:.1f}\">{}</text>\n", x,
                       bottom() + 17, time_text(time));
  }

  /// A write is marked on its author's lane, and tied to the process that carried it out.
  std::string marks() const {
    std::string svg;
    const std::size_t label_every = story_.lines.size() > 14 ? 2 : 1;
    for (std::size_t index = 0; index < story_.lines.size(); ++index) {
      const Story::Line& line = story_.lines[index];
      const Story::Moment& moment = story_.moment(line.event);
      const double x = x_of_column(static_cast<double>(index));
      svg += fmt::format(
          "<g><title>{5}</title><line class=\"tie\" x1=\"{0:.1f}\" x2=\"{0:.1f}\" y1=\"{1:.1f}\" "
          "y2=\"{2:.1f}\"/>"
          "<circle class=\"{3}\" cx=\"{0:.1f}\" cy=\"{1:.1f}\" r=\"10\"/>"
          "<text class=\"digit\" x=\"{0:.1f}\" y=\"{1:.1f}\" dy=\"4\">{4}</text></g>\n",
          x, y_of(line.process), y_of(moment.process), mark_of(line), index + 1, markup(line.text));
      if ((story_.lines.size() - index) % label_every == 0) svg += time_label(x, moment.time);
    }
    return svg + time_label(right, story_.violation.at) +
           fmt::format("<line class=\"verdict\" x1=\"{0}\" x2=\"{0}\" y1=\"0\" y2=\"{1}\"/>\n",
                       right, bottom());
  }

  const Story& story_;
  /// In order of appearance.
  std::map<Address, std::size_t> lanes_;
};

}  // namespace

std::string_view mark_of(const Story::Line& line) {
  if (line.did_harm) return "harm";
  if (line.kind == Story::Line::Kind::fault) return "fault";
  return line.kind == Story::Line::Kind::request ? "request" : "act";
}

std::string swimlanes(const Story& story) {
  return wrap("div", Swimlanes(story).draw(), "scrolls");
}

}  // namespace stalemate::reports::html
