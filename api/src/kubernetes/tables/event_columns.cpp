#include <initializer_list>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "kubernetes/tables/columns.hpp"

namespace stalemate::api::kubernetes {
namespace {

/// The two groups have other names for the same fields.
const Json& first_present(const Row& row, std::initializer_list<const char*> paths) {
  for (const char* path : paths) {
    if (!row.at(path).is_null()) return row.at(path);
  }
  return row.at(*paths.begin());
}

Row involved_object(const Row& event) {
  return {first_present(event, {"involvedObject", "regarding"}), event.now};
}

std::string first_seen(const Row& event) {
  return event.age(
      first_present(event, {"firstTimestamp", "deprecatedFirstTimestamp", "eventTime"}));
}

std::string last_seen(const Row& event) {
  const Json& time =
      first_present(event, {"series.lastObservedTime", "lastTimestamp", "deprecatedLastTimestamp"});
  return time.is_null() ? first_seen(event) : event.age(time);
}

std::string event_object(const Row& event) {
  const Row object = involved_object(event);
  const std::string kind = boost::to_lower_copy(object.text("kind"));
  return object.text("name").empty() ? kind : kind + "/" + object.text("name");
}

std::string event_source(const Row& event) {
  const Row source{first_present(event, {"source", "deprecatedSource"}), event.now};
  const std::string component =
      source.text("component", event.text("reportingComponent", event.text("reportingController")));
  const std::string instance = source.text("host", event.text("reportingInstance"));
  return instance.empty() ? component : component + ", " + instance;
}

Json event_count(const Row& event) {
  const Json& count = first_present(event, {"series.count", "count", "deprecatedCount"});
  return count.is_null() ? Json(1) : count;
}

}  // namespace

std::vector<Column> event_columns() {
  Column name = name_column();
  name.priority = 1;
  return {
      {"Last Seen", last_seen},
      text_column("Type", "type", ""),
      text_column("Reason", "reason", ""),
      {"Object", event_object},
      {"Subobject", [](const Row& event) { return involved_object(event).text("fieldPath"); }, 1},
      {"Source", event_source, 1},
      {"Message",
       [](const Row& event) {
         return boost::trim_copy(event.text("message", event.text("note")));
       }},
      {"First Seen", first_seen, 1},
      {"Count", event_count, 1},
      name};
}

}  // namespace stalemate::api::kubernetes
