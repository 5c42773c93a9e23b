// CronJobs are stored as documents. No controller of ours runs them.
#include <algorithm>
#include <array>
#include <charconv>
#include <regex>
#include <sstream>

#include <boost/algorithm/string/case_conv.hpp>

#include "jobs/job_manifest.hpp"
#include "pods/json_fields.hpp"
#include "pods/rules.hpp"

namespace stalemate::core {
namespace {

using manifest::Json;

struct CronField {
  int least;
  int most;
  /// Three letters for each value from the least on, if the values have names.
  std::string_view names;
};

/// -1 unless the text is a number, or one of the names.
int cron_value(std::string_view text, const CronField& field) {
  for (std::size_t at = 0; at < field.names.size(); at += 3) {
    if (field.names.substr(at, 3) == text) return field.least + static_cast<int>(at / 3);
  }
  int value = -1;
  return std::from_chars(text.begin(), text.end(), value).ptr == text.end() ? value : -1;
}

/// Such as "5", "mon-fri" or "*/10".
bool is_cron_range(std::string_view text, const CronField& field) {
  const std::size_t slash = text.find('/');
  if (slash != std::string_view::npos && cron_value(text.substr(slash + 1), {}) < 1) return false;
  const std::string_view range = text.substr(0, slash);
  if (range == "*" || range == "?") return true;
  const std::size_t dash = range.find('-');
  const int first = cron_value(range.substr(0, dash), field);
  const int last =
      dash == std::string_view::npos ? first : cron_value(range.substr(dash + 1), field);
  return field.least <= first && first <= last && last <= field.most;
}

bool is_schedule(const std::string& text) {
  constexpr auto shorthands = std::to_array<std::string_view>(
      {"@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"});
  constexpr std::size_t longest_interval = 100;
  static const std::regex interval(R"(@every (\d+(\.\d+)?(ns|us|ms|s|m|h))+)");
  if (text.starts_with('@'))
    return std::ranges::count(shorthands, text) > 0 ||
           (text.size() < longest_interval && std::regex_match(text, interval));
  constexpr auto fields = std::to_array<CronField>({{0, 59},
                                                    {0, 23},
                                                    {1, 31},
                                                    {1, 12, "janfebmaraprmayjunjulaugsepoctnovdec"},
                                                    {0, 6, "sunmontuewedthufrisat"}});
  std::istringstream words(boost::algorithm::to_lower_copy(text));
  std::string word;
  for (const CronField& field : fields) {
    if (!(words >> word)) return false;
    std::istringstream ranges(word);
    for (std::string range; std::getline(ranges, range, ',');) {
      if (!is_cron_range(range, field)) return false;
    }
  }
  return !(words >> word);
}

void admit_job_template(Json& spec, FieldErrors& errors) {
  const std::string path = "spec.jobTemplate.spec";
  const BatchJobSpec job = manifest::decode_job_spec({spec, path}, errors);
  manifest::check_job_counts(job, path, errors);
  if (spec.contains("selector"))
    errors.invalid(path + ".selector", spec["selector"], "`selector` will be auto-generated");
  if (job.manual_selector)
    errors.invalid(path + ".manualSelector", true, "`selector` will be auto-generated");
  spec["template"] = manifest::from_json_text(job.pod_template.json);
}

Status admit_cron_job(Object& cron_job, const Object* stored) try {
  if (stored != nullptr && stored->spec == cron_job.spec) return Done{};
  FieldErrors errors;
  // Its Jobs' names add 11 characters, and must fit into a label.
  constexpr std::size_t longest_name = 52;
  if (cron_job.name().size() > longest_name)
    errors.invalid("metadata.name", cron_job.name(), "must be no more than 52 characters");
  Json spec = manifest::spec_json(cron_job);
  manifest::set_defaults(spec, {{"concurrencyPolicy", "Allow"},
                                {"suspend", false},
                                {"successfulJobsHistoryLimit", 3},
                                {"failedJobsHistoryLimit", 1}});
  const std::string schedule = manifest::text_field(spec, "schedule");
  if (schedule.empty()) {
    errors.required("spec.schedule");
  } else if (!is_schedule(schedule)) {
    errors.invalid("spec.schedule", schedule,
                   "must be five cron fields, or a shorthand such as @daily");
  }
  if (spec.contains("timeZone") && (spec["timeZone"] == "" || spec["timeZone"] == "Local"))
    errors.invalid("spec.timeZone", spec["timeZone"], "must be the name of a time zone");
  errors.check_choice("spec.concurrencyPolicy", spec["concurrencyPolicy"],
                      {"Allow", "Forbid", "Replace"});
  for (const char* key :
       {"startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit"})
    errors.check_not_negative(std::string("spec.") + key, member_of(spec, key));
  admit_job_template(spec["jobTemplate"]["spec"], errors);
  cron_job.spec = manifest::spec_payload(std::move(spec));
  return errors.status(cron_job);
} catch (const manifest::Rejection& rejection) {
  return rejection.error();
}

}  // namespace

void add_cron_job_rules(Kind& kind) {
  kind.admit = admit_cron_job;
}

}  // namespace stalemate::core
