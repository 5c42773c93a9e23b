#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "commands.hpp"

namespace stalemate::cli {
namespace {

using sim::Param;
using sim::Value;

/// A line of help, with those of its keys or columns.
struct Entry {
  std::string name;
  std::string doc;
  std::string type;
  std::vector<Entry> keys;
};

std::string type_of(const Param& param) {
  if (!param.choices.empty()) return fmt::format("{}", fmt::join(param.choices, "|"));
  switch (param.type) {
    case Value::Type::none:
      return "document";
    case Value::Type::integer:
      return "number";
    case Value::Type::boolean:
      return "true|false";
    case Value::Type::duration:
      return "duration";
    case Value::Type::list:
      return "list of " + type_of(param.fields.front());
    case Value::Type::record:
      return param.is_map ? "names, each with " + type_of(param.fields.front()) : "keys";
    default:
      return "text";
  }
}

std::vector<Entry> entries_of_keys(const std::vector<Param>& params) {
  std::vector<Entry> entries;
  for (const Param& param : params) {
    std::string type = type_of(param);
    if (param.is_required) type += ", required";
    if (param.fallback.given()) type += ", default " + sim::to_text(param.fallback);
    const bool has_items = param.type == Value::Type::list || param.is_map;
    entries.push_back({param.name, param.doc, std::move(type),
                       entries_of_keys(has_items ? param.fields.front().fields : param.fields)});
  }
  return entries;
}

std::string kind_of(const sim::Verb& verb) {
  if (verb.kind == sim::Verb::Kind::request) return "request";
  return verb.kind == sim::Verb::Kind::fault ? "fault" : "script";
}

std::vector<Entry> entries_on(const sim::WorldType& world, const std::string& topic) {
  std::vector<Entry> entries;
  const auto add = [&](const auto& items) {
    for (const auto& item : items) entries.push_back({item.name, item.doc});
  };
  if (topic == "verbs") {
    for (const sim::Verb& verb : world.verbs) {
      entries.push_back({verb.name, verb.doc, kind_of(verb), entries_of_keys(verb.args.fields)});
    }
  } else if (topic == "tables") {
    for (const sim::Table& table : world.tables) {
      entries.push_back({table.name, table.doc, "", entries_of_keys(table.columns)});
    }
  } else if (topic == "probes") {
    for (const Probe* probe : world.probes) {
      entries.push_back({std::string(probe->name), std::string(probe->doc)});
    }
  } else if (topic == "invariants") {
    add(world.invariants);
  } else if (topic == "defects") {
    add(world.defects);
  } else if (topic == "subsystems") {
    add(world.subsystems);
  } else if (topic == "world") {
    entries = entries_of_keys(world.setup.fields);
  } else {
    throw sim::unknown_name(
        "topic", topic,
        {"verbs", "tables", "invariants", "probes", "defects", "subsystems", "world"});
  }
  return entries;
}

void print(std::ostream& out, const std::vector<Entry>& entries, std::size_t indent, bool deep) {
  std::size_t width = 0;
  for (const Entry& entry : entries) width = std::max(width, entry.name.size());
  for (const Entry& entry : entries) {
    out << fmt::format("{:{}}{:{}}  {}{}\n", "", indent, entry.name, width, entry.doc,
                       entry.type.empty() ? "" : " (" + entry.type + ")");
    if (deep) print(out, entry.keys, indent + 4, deep);
  }
}

nlohmann::ordered_json json_of(const std::vector<Entry>& entries) {
  auto list = nlohmann::ordered_json::array();
  for (const Entry& entry : entries) {
    list.push_back({{"name", entry.name}, {"doc", entry.doc}});
    if (!entry.type.empty()) list.back()["type"] = entry.type;
    if (!entry.keys.empty()) list.back()["keys"] = json_of(entry.keys);
  }
  return list;
}

}  // namespace

int list_command(const Invocation& invocation, const ListFlags& flags) {
  std::vector<Entry> entries = entries_on(invocation.world, flags.topic);
  if (!flags.name.empty()) {
    const auto named = std::ranges::find(entries, flags.name, &Entry::name);
    if (named == entries.end()) throw sim::unknown_name("name", flags.name, sim::names_in(entries));
    entries = {*named};
  }
  if (invocation.json) {
    const nlohmann::ordered_json json{{"version", 1}, {flags.topic, json_of(entries)}};
    invocation.out << json.dump(2) << '\n';
  } else {
    print(invocation.out, entries, 0, !flags.name.empty() || flags.topic == "world");
  }
  return exit_clean;
}

}  // namespace stalemate::cli
