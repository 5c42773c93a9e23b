#include "nights/merge.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "shrink/shape.hpp"

namespace stalemate::fuzz {
namespace {

namespace fs = std::filesystem;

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

/// Different campaigns may have a run of the same number.
fs::path variant_file(const Finding& finding, const fs::path& folder, const std::string& stem) {
  fs::path file = folder / "variants" / finding.id / (stem + ".yaml");
  for (int copy = 2; std::ranges::count(finding.variants, file, &SavedScenario::file) > 0; ++copy) {
    file.replace_filename(fmt::format("{}-{}.yaml", stem, copy));
  }
  return file;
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

CampaignResult add_up(const std::vector<CampaignResult>& parts) {
  CampaignResult whole{.coverage = merge_coverage(parts)};
  for (const CampaignResult& part : parts) {
    whole.runs += part.runs;
    whole.events += part.events;
    whole.steps += part.steps;
    whole.simulated_s += part.simulated_s;
    whole.cpu_s += part.cpu_s;
    whole.search_cpu_s += part.search_cpu_s;
    whole.elapsed_s = std::max(whole.elapsed_s, part.elapsed_s);
    whole.judged += part.judged;
    if (part.served) whole.served = whole.served.value_or(0) + *part.served;
    whole.with_faults += part.with_faults;
    whole.allow_inconclusive = part.allow_inconclusive;
    whole.inconclusive += part.inconclusive;
    whole.twin_compared += part.twin_compared;
    whole.repeated += part.repeated;
    whole.remarks.insert(part.remarks.begin(), part.remarks.end());
    if (part.program) whole.add(*part.program);
    whole.stopped_on_finding |= part.stopped_on_finding;
    add_counts(whole.probes, part.probes);
    add_counts(whole.premises, part.premises);
    add_counts(whole.faults, part.faults);
    for (const SavedScenario& saved : part.inconclusive_scenarios) {
      if (whole.inconclusive_scenarios.size() < inconclusive_plans_kept)
        whole.inconclusive_scenarios.push_back(saved);
    }
  }
  return whole;
}

void merge_finding(const sim::WorldType& world, const fs::path& folder, Finding more,
                   std::vector<Finding>& findings) {
  std::vector<SavedScenario> others = std::exchange(more.variants, {});
  auto merged = std::ranges::find(findings, more.id, &Finding::id);
  if (merged == findings.end()) {
    more.file = folder / "findings" / (more.id + ".yaml");
    merged = findings.insert(merged, std::move(more));
  } else {
    merged->count += more.count;
    const std::string name = more.file.empty() ? "saved" : fmt::format("run-{}", more.first_run);
    others.insert(others.begin(), {name, more.scenario_text});
  }

  std::vector<Shape> shapes;
  for (const SavedScenario& saved : merged->scenarios())
    shapes.push_back(shape_of(saved.text, world));
  for (const auto& [file, text] : others) {
    const Shape shape = shape_of(text, world);
    if (std::ranges::count(shapes, shape) > 0) continue;
    shapes.push_back(shape);
    merged->variants.push_back({variant_file(*merged, folder, file.stem()), text});
  }
}

}  // namespace stalemate::fuzz
