#include "kinds/built_in_rules.hpp"

#include <map>

#include "definitions/definition.hpp"
#include "stalemate/core/objects/kind_registry.hpp"

namespace stalemate::core {
namespace {

void show_core_events(Kind& kind) {
  kind.view_of = "Event";
  kind.renamed_fields = {{"regarding", "involvedObject"},
                         {"note", "message"},
                         {"reportingController", "reportingComponent"},
                         {"deprecatedSource", "source"},
                         {"deprecatedFirstTimestamp", "firstTimestamp"},
                         {"deprecatedLastTimestamp", "lastTimestamp"},
                         {"deprecatedCount", "count"}};
}

}  // namespace

void add_built_in_rules(Kind& kind) {
  static const std::map<std::string_view, void (*)(Kind&)> rules{
      {definition_kind, add_definition_rules},
      {"Event.events.k8s.io", show_core_events},
  };
  if (const auto found = rules.find(kind.name); found != rules.end()) found->second(kind);
}

}  // namespace stalemate::core
