#pragma once

#include "stalemate/fuzz/campaign_result.hpp"
#include "stalemate/reports/story.hpp"

// Inline SVG, coloured by the page's style sheet.
namespace stalemate::reports::html {

/// The style class that a line's number has, in the picture and in the table.
std::string_view mark_of(const Story::Line& line);

/// A lane for each process, with the story's lines numbered, the faults as bands, and the messages
/// between the lines. The lines are evenly spaced, since their times differ by orders of magnitude.
std::string swimlanes(const Story& story);

/// The probes reached against time, on a logarithmic scale, with a dot for each finding.
std::string coverage_plot(const fuzz::CampaignResult& result);

}  // namespace stalemate::reports::html
