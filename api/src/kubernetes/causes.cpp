#include "kubernetes/causes.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stalemate::api::kubernetes {
namespace {

/// Null unless the text starts with a field's path and the words for a fault.
const char* fault_reason(std::string_view text) {
  constexpr auto reasons = std::to_array<std::pair<std::string_view, const char*>>(
      {{"Required value", "FieldValueRequired"},
       {"Invalid value", "FieldValueInvalid"},
       {"Unsupported value", "FieldValueNotSupported"},
       {"Duplicate value", "FieldValueDuplicate"},
       {"Forbidden", "FieldValueForbidden"},
       {"Not found", "FieldValueNotFound"},
       {"Too long", "FieldValueTooLong"},
       {"Too many", "FieldValueTooMany"}});
  const std::size_t colon = text.find(": ");
  if (colon == std::string_view::npos || text.find(' ') < std::min(colon, text.find('[')))
    return nullptr;
  for (const auto& [words, reason] : reasons) {
    if (text.substr(colon + 2).starts_with(words)) return reason;
  }
  return nullptr;
}

std::string_view take_piece(std::string_view& text, std::string_view separator) {
  const std::string_view piece = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(piece.size() + separator.size(), text.size()));
  return piece;
}

}  // namespace

Json field_causes(std::string_view faults) {
  Json causes = Json::array();
  while (!faults.empty()) {
    std::string_view piece = take_piece(faults, "; ");
    if (const char* reason = fault_reason(piece)) {
      const std::string_view field = take_piece(piece, ": ");
      if (piece.find("must be of type ") != std::string_view::npos)
        reason = "FieldValueTypeInvalid";
      causes.push_back({{"reason", reason}, {"field", field}, {"message", piece}});
    } else if (causes.empty()) {
      causes.push_back({{"reason", "FieldValueInvalid"}, {"message", piece}});
    } else {
      causes.back()["message"].get_ref<std::string&>().append("; ").append(piece);
    }
  }
  return causes;
}

std::string causes_text(const Json& causes) {
  std::vector<std::string> texts;
  for (const Json& cause : causes) {
    const std::string field = cause.value("field", "");
    texts.push_back(field + (field.empty() ? "" : ": ") + cause.value("message", ""));
  }
  return texts.size() == 1 ? texts.front() : fmt::format("[{}]", fmt::join(texts, ", "));
}

Json conflict_causes(std::string_view message) {
  Json causes = Json::array();
  const auto add = [&](std::string_view manager, std::string_view field) {
    causes.push_back({{"reason", "FieldManagerConflict"},
                      {"message", fmt::format("conflict with {}", manager)},
                      {"field", field}});
  };
  take_piece(message, ": ");
  if (message.starts_with("conflict with ")) {
    take_piece(message, " with ");
    const std::string_view manager = take_piece(message, ": .");
    add(manager, fmt::format(".{}", message));
    return causes;
  }
  std::string_view manager;
  while (!message.empty()) {
    std::string_view line = take_piece(message, "\n");
    if (line.starts_with("- ")) {
      add(manager, line.substr(2));
    } else {
      take_piece(line, " with ");
      manager = line.substr(0, line.rfind(':'));
    }
  }
  return causes;
}

}  // namespace stalemate::api::kubernetes
