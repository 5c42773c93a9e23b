#pragma once

#include "commands.hpp"
#include "stalemate/reports/campaign_report.hpp"

namespace stalemate::cli {

/// Runs a campaign with progress lines, until its limit, Ctrl-C or SIGTERM. Then completes
/// `report`, prints it and writes it to the campaign's folder. Returns the exit status.
int supervise(const Invocation& invocation, const fuzz::Engine& engine,
              fuzz::CampaignOptions options, reports::CampaignReport report);

}  // namespace stalemate::cli
