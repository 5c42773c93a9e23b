#include <algorithm>
#include <charconv>
#include <map>

#include <fmt/core.h>

#include "campaign/run_report.hpp"
#include "stalemate/fuzz/files.hpp"
#include "stalemate/fuzz/nights.hpp"

namespace stalemate::fuzz {
namespace {

namespace fs = std::filesystem;

/// Files named "run-N.yaml", by N.
using FilesByRun = std::multimap<std::uint64_t, fs::path>;

void add_files(FilesByRun& files, const std::vector<fs::path>& more) {
  for (const fs::path& file : more) {
    const std::string name = file.filename();
    std::uint64_t run = 0;
    std::from_chars(name.data() + name.find('-') + 1, name.data() + name.size(), run);
    if (exists(file)) files.emplace(run, file);
  }
}

fs::path copy_as_run(std::uint64_t run, const fs::path& file, const fs::path& folder) {
  fs::path copy = folder / fmt::format("run-{}.yaml", run);
  write_file(copy, read_file(file));
  return copy;
}

void add_counts(std::vector<Count>& sums, const std::vector<Count>& more) {
  for (const Count& count : more) {
    const auto sum = std::ranges::find(sums, count.name, &Count::name);
    if (sum == sums.end()) {
      sums.push_back(count);
    } else {
      sum->runs += count.runs;
    }
  }
}

Finding merge_finding(const sim::WorldType& world, const std::vector<const Finding*>& alike,
                      const fs::path& folder) {
  Finding merged = **std::ranges::min_element(alike, {}, &Finding::first_run);
  FilesByRun others;
  merged.count = 0;
  for (const Finding* finding : alike) {
    merged.count += finding->count;
    add_files(others, finding->variants);
    if (finding->first_run != merged.first_run && exists(finding->file)) {
      others.emplace(finding->first_run, finding->file);
    }
  }
  merged.file = folder / "findings" / (merged.id + ".yaml");
  write_file(merged.file, merged.scenario_text);

  merged.variants.clear();
  const auto known = std::make_unique<KnownShapes>();
  known->add(merged.id, shape_of(merged.file, world));
  for (const auto& [run, file] : others) {
    const Shape shape = shape_of(file, world);
    if (known->explain(merged.id, shape)) continue;
    known->add(merged.id, shape);
    merged.variants.push_back(copy_as_run(run, file, folder / "variants" / merged.id));
  }
  return merged;
}

/// As if the parts had run side by side. Samples do not say which probes, so between the start and
/// the end the best part stands for all.
std::vector<CoverageSample> merge_coverage(const std::vector<CampaignResult>& parts) {
  std::multimap<double, std::pair<std::size_t, CoverageSample>> by_time;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    for (const auto& sample : parts[part].coverage)
      by_time.insert({sample.elapsed_s, {part, sample}});
  }
  std::vector<std::uint64_t> runs_of_part(parts.size());
  std::vector<CoverageSample> merged;
  CoverageSample now;
  for (const auto& [time, entry] : by_time) {
    const auto& [part, sample] = entry;
    now.elapsed_s = time;
    now.runs += sample.runs - std::exchange(runs_of_part[part], sample.runs);
    if (sample.probes <= now.probes && sample.findings <= now.findings) continue;
    now.probes = std::max(now.probes, sample.probes);
    now.findings = std::max(now.findings, sample.findings);
    merged.push_back(now);
  }
  return merged;
}

}  // namespace

CampaignResult merge_results(const sim::WorldType& world, const std::vector<CampaignResult>& parts,
                             const fs::path& folder) {
  CampaignResult whole{.coverage = merge_coverage(parts)};
  std::map<std::string, std::vector<const Finding*>> by_id;
  FilesByRun inconclusive;
  for (const CampaignResult& part : parts) {
    whole.runs += part.runs;
    whole.events += part.events;
    whole.steps += part.steps;
    whole.simulated_s += part.simulated_s;
    whole.cpu_s += part.cpu_s;
    whole.search_cpu_s += part.search_cpu_s;
    whole.elapsed_s = std::max(whole.elapsed_s, part.elapsed_s);
    whole.inconclusive += part.inconclusive;
    whole.twin_compared += part.twin_compared;
    whole.repeated += part.repeated;
    whole.stopped_on_finding |= part.stopped_on_finding;
    add_counts(whole.probes, part.probes);
    add_counts(whole.premises, part.premises);
    add_counts(whole.faults, part.faults);
    add_files(inconclusive, part.inconclusive_files);
    for (const Finding& finding : part.findings) by_id[finding.id].push_back(&finding);
  }
  for (const auto& [run, file] : inconclusive) {
    if (whole.inconclusive_files.size() == inconclusive_plans_kept) break;
    whole.inconclusive_files.push_back(copy_as_run(run, file, folder / "inconclusive"));
  }
  for (const auto& [id, alike] : by_id)
    whole.findings.push_back(merge_finding(world, alike, folder));
  std::ranges::sort(whole.findings, {},
                    [](const Finding& each) { return std::tie(each.first_run, each.id); });
  const std::size_t probes = whole.probes.size() - never_counted(whole.probes).size();
  whole.coverage.push_back({whole.elapsed_s, whole.runs, probes, whole.findings.size()});
  return whole;
}

}  // namespace stalemate::fuzz
