#include <cmath>

#include <fmt/format.h>

#include "html/page.hpp"
#include "html/pictures.hpp"

namespace stalemate::reports::html {
namespace {

constexpr double plot_width = 380;
constexpr double height = 160;
constexpr double plot_left = 35;
constexpr double plot_right = plot_width - 30;
constexpr double plot_top = 14;
constexpr double plot_bottom = height - 26;
constexpr double earliest_s = 0.01;

}  // namespace

std::string coverage_plot(const fuzz::CampaignResult& result) {
  if (result.coverage.empty() || result.probes.empty())
    return element("p", "Nothing was sampled.", "faint");
  const double decades = std::max(std::log10(result.coverage.back().elapsed_s / earliest_s), 1.0);
  const auto x_of = [&](double seconds) {
    return plot_left + (plot_right - plot_left) *
                           std::log10(std::max(seconds, earliest_s) / earliest_s) / decades;
  };
  const auto y_of = [&](std::size_t probes) {
    return plot_bottom - (plot_bottom - plot_top) * static_cast<double>(probes) /
                             static_cast<double>(result.probes.size());
  };

  std::string svg;
  for (const std::size_t probes :
       {std::size_t{0}, result.probes.size() / 2, result.probes.size()}) {
    svg += fmt::format(
        "<line class=\"rule\" x1=\"{0}\" x2=\"{1}\" y1=\"{2:.1f}\" y2=\"{2:.1f}\"/>"
        "<text class=\"end\" x=\"{3}\" y=\"{2:.1f}\" dy=\"4\">{4}</text>\n",
        plot_left, plot_right, y_of(probes), plot_left - 8, probes);
  }
  for (int decade = 0; decade <= static_cast<int>(decades); ++decade) {
    const double seconds = earliest_s * std::pow(10, decade);
    svg += fmt::format(
        "<line class=\"rule\" x1=\"{0:.1f}\" x2=\"{0:.1f}\" y1=\"{1}\" y2=\"{2}\"/>"
        "<text class=\"middle\" x=\"{0:.1f}\" y=\"{3}\">{4:g}s</text>\n",
        x_of(seconds), plot_top, plot_bottom, height - 8, seconds);
  }

  std::string curve = fmt::format("M{} {}", plot_left, plot_bottom);
  std::string dots;
  std::size_t findings = 0;
  for (const fuzz::CoverageSample& sample : result.coverage) {
    curve += fmt::format("H{:.1f}V{:.1f}", x_of(sample.elapsed_s), y_of(sample.probes));
    if (std::exchange(findings, sample.findings) >= sample.findings) continue;
    dots += fmt::format(
        "<circle class=\"harm\" cx=\"{:.1f}\" cy=\"{:.1f}\" r=\"5\"><title>{} by run "
        "{}</title></circle>\n",
        x_of(sample.elapsed_s), y_of(sample.probes), counted(findings, "finding"),
        number(sample.runs));
  }
  return fmt::format(
             "<svg viewBox=\"0 0 {} {}\" role=\"img\" aria-label=\"Probes reached "
             "over time\">\n{}"
             "<path class=\"curve\" d=\"{}\"/>\n{}</svg>",
             plot_width, height, svg, curve, dots) +
         element("p", "Probes reached, against time on a logarithmic scale. A dot is a finding.",
                 "faint");
}

}  // namespace stalemate::reports::html
