// Two groups show the same Events. The stored form is the core group's, and the fields here have
// its names. A write through events.k8s.io meets further rules.
#include <fmt/format.h>

#include "rules/document_rules.hpp"
#include "rules/rules.hpp"
#include "stalemate/core/objects/names.hpp"

namespace stalemate::core {
namespace {

void check_text_length(DocumentWrite& event, const char* field, std::size_t longest) {
  if (text_in(event.at(field)).size() > longest)
    event.errors.invalid(field, "", fmt::format("can have at most {} characters", longest));
}

void check_reporter(DocumentWrite& event, const char* controller_path) {
  constexpr std::size_t longest_word = 128;
  constexpr std::size_t longest_message = 1024;
  for (const char* field : {"reportingInstance", "action", "reason"}) {
    if (text_in(event.at(field)).empty()) event.errors.required(field);
  }
  if (event.at("reportingComponent") == "") event.errors.required(controller_path);
  event.errors.check_qualified_name(controller_path, event.at("reportingComponent"));
  for (const char* field : {"reportingInstance", "action", "reason"})
    check_text_length(event, field, longest_word);
  check_text_length(event, "message", longest_message);
}

void check_event(DocumentWrite& event, const char* controller_path) {
  manifest::fill_in(event.content, {{"reportingComponent", ""}, {"reportingInstance", ""}});
  // An Event with no eventTime is of the older sort.
  const bool is_old = event.at("eventTime").is_null();
  const std::string& own = event.object.ns();
  const manifest::Json& involved = event.at("involvedObject.namespace");
  const bool is_misplaced = involved.is_null()
                                ? own != default_namespace && (is_old || own != "kube-system")
                                : is_old && involved != own;
  if (is_misplaced)
    event.errors.invalid("involvedObject.namespace", involved, "does not match event.namespace");
  if (!is_old) check_reporter(event, controller_path);
}

void event_rule(DocumentWrite& event) {
  check_event(event, "reportingComponent");
}

void check_series(DocumentWrite& event) {
  if (event.at("series").is_null()) return;
  if (event.at("series.count") < 2)
    event.errors.invalid("series.count", "", "should be at least 2");
  if (event.at("series.lastObservedTime").is_null())
    event.errors.required("series.lastObservedTime");
}

void event_view_rule(DocumentWrite& event) {
  check_event(event, "reportingController");
  if (event.creates() || event.changes("series")) check_series(event);
  if (!event.creates()) {
    for (const char* field : {"involvedObject", "reason", "message", "source", "firstTimestamp",
                              "lastTimestamp", "count", "type", "eventTime", "action", "related",
                              "reportingComponent", "reportingInstance"})
      event.check_unchanged(field);
    return;
  }
  if (!is_dns_subdomain(event.object.name()))
    event.errors.check_dns_subdomain("metadata.name", event.object.name());
  if (event.at("eventTime").is_null()) event.errors.required("eventTime");
  if (event.at("type") != "Normal" && event.at("type") != "Warning")
    event.errors.invalid("type", event.at("type"), "must be Normal or Warning");
  for (const char* field : {"firstTimestamp", "lastTimestamp", "count", "source"}) {
    if (!event.at(field).empty()) event.errors.invalid(field, "", "needs to be unset");
  }
}

std::vector<std::string> event_fields(std::string_view object, std::vector<std::string> others) {
  for (const char* field :
       {"kind", "namespace", "name", "uid", "apiVersion", "resourceVersion", "fieldPath"})
    others.push_back(fmt::format("{}.{}", object, field));
  return others;
}

}  // namespace

void add_event_rules(Kind& kind) {
  kind.admit = std::bind_front(admit_document, event_rule);
  kind.any_path_segment_is_a_name = true;
  kind.selectable_fields =
      event_fields("involvedObject", {"reason", "type", "reportingComponent", "source"});
}

void add_event_view_rules(Kind& kind) {
  kind.view_of = "Event";
  kind.renamed_fields = {{"regarding", "involvedObject"},
                         {"note", "message"},
                         {"reportingController", "reportingComponent"},
                         {"deprecatedSource", "source"},
                         {"deprecatedFirstTimestamp", "firstTimestamp"},
                         {"deprecatedLastTimestamp", "lastTimestamp"},
                         {"deprecatedCount", "count"}};
  kind.admit = std::bind_front(admit_document, event_view_rule);
  kind.selectable_fields = event_fields("regarding", {"reason", "type", "reportingController"});
}

}  // namespace stalemate::core
