#include "plan/yaml.hpp"

#include <map>
#include <set>

#include <fmt/format.h>

#include "plan/yaml_events.hpp"

namespace stalemate::sim {
namespace {

// Aliases can make a small file expand without end, so these bound the result and not the text.
constexpr std::size_t most_values = 500'000;
constexpr std::size_t most_text = largest_scenario_file;
/// YAML looks no more than 1,024 characters ahead for a key's colon, and escapes count.
constexpr std::size_t longest_key = 1000;

std::string_view view_of(const yaml_char_t* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

class YamlReader {
 public:
  explicit YamlReader(std::string_view bytes) : events_(bytes) {}

  /// Editors and templates leave a `---` before or after, so an empty document does not count.
  std::vector<Value> documents() {
    std::vector<Value> found;
    events_.advance();
    while (events_.advance() == YAML_DOCUMENT_START_EVENT) {
      charge(0, 0);
      events_.advance();
      if (!is_null()) found.push_back(read(0));
      events_.advance();
    }
    return found;
  }

 private:
  bool is_bare() const {
    const yaml_event_t& event = events_.event();
    if (event.type != YAML_SCALAR_EVENT) return false;
    const std::string_view tag = view_of(event.data.scalar.tag);
    if (tag.empty()) return event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    return tag.starts_with("tag:yaml.org,2002:") && !tag.ends_with(":str");
  }

  bool is_null() const {
    if (!is_bare()) return false;
    const std::string_view text = events_.scalar();
    return text.empty() || text == "~" || text == "null" || text == "Null" || text == "NULL";
  }

  void charge(std::size_t text_size, int depth) {
    const auto refuse = [&](const std::string& cause) {
      throw InputError(cause, events_.position());
    };
    if (depth > deepest_nesting) refuse(fmt::format("nested more than {} deep", deepest_nesting));
    if (++values_ > most_values)
      refuse(fmt::format("more than {} values, aliases expanded", most_values));
    text_size_ += text_size;
    if (text_size_ > most_text)
      refuse(fmt::format("more than {} MiB of text, aliases expanded", most_text >> 20U));
  }

  void charge_for_copy(const Value& value, int depth) {
    charge(value.type() == Value::Type::text ? value.text().size() : 0, depth);
    for (const Field& field : value.fields()) {
      text_size_ += field.key.size();
      charge_for_copy(field.value, depth + 1);
    }
  }

  /// A tag such as !include or !!binary would change what its value means.
  void check_tag(const yaml_char_t* given) const {
    const std::string_view tag = view_of(given);
    if (tag.empty() || tag == "!") return;
    for (const char* plain : {"str", "int", "float", "bool", "null", "seq", "map"}) {
      if (tag == fmt::format("tag:yaml.org,2002:{}", plain)) return;
    }
    throw InputError(fmt::format("the tag '{}' means nothing here", tag.substr(0, 100)),
                     events_.position());
  }

  /// Starts on the value's first event, and ends on its last.
  Value read(int depth) {
    const yaml_event_t& event = events_.event();
    if (event.type == YAML_ALIAS_EVENT) return read_alias(depth);
    const Position position = events_.position();
    charge(0, depth);
    const auto open = [this](const auto& node) {
      check_tag(node.tag);
      return std::string(view_of(node.anchor));
    };
    std::string anchor;
    Value value;
    if (event.type == YAML_SCALAR_EVENT) {
      anchor = open(event.data.scalar);
      text_size_ += events_.scalar().size();
      if (!is_null()) value = is_bare() ? Value::bare(events_.scalar()) : events_.scalar();
    } else if (event.type == YAML_SEQUENCE_START_EVENT) {
      anchor = open(event.data.sequence_start);
      value = Value::list();
      while (events_.advance() != YAML_SEQUENCE_END_EVENT) value.append(read(depth + 1));
    } else {
      anchor = open(event.data.mapping_start);
      value = read_record(depth);
    }
    value.set_position(position);
    if (!anchor.empty()) {
      charge_for_copy(value, depth);
      anchors_.insert_or_assign(std::move(anchor), value);
    }
    return value;
  }

  Value read_alias(int depth) {
    const std::string name(view_of(events_.event().data.alias.anchor));
    const auto anchor = anchors_.find(name);
    if (anchor == anchors_.end()) {
      throw InputError(
          fmt::format("no value before this has the anchor '&{}'", name.substr(0, 100)),
          events_.position());
    }
    charge_for_copy(anchor->second, depth);
    return anchor->second;
  }

  std::string read_key(int depth) {
    const Position position = events_.position();
    const Value key = is_null() ? Value(events_.scalar()) : read(depth);
    if (key.type() != Value::Type::text) throw InputError("a key must be plain text", position);
    check_key_length(key.text(), position);
    return key.text();
  }

  Value read_record(int depth) {
    Value record = Value::record();
    Value merged;
    std::set<std::string> keys;
    while (events_.advance() != YAML_MAPPING_END_EVENT) {
      const Position position = events_.position();
      const bool merges = is_bare() && events_.scalar() == "<<";
      std::string key = read_key(depth + 1);
      if (!keys.insert(key).second) {
        throw InputError(fmt::format("the key '{}' appears twice", key), position);
      }
      events_.advance();
      Value value = read(depth + 1);
      if (!value.given()) value.set_position(position);
      if (!merges) {
        record.fields().push_back({std::move(key), std::move(value), position});
      } else if (value.type() == Value::Type::list) {
        merged = std::move(value);
      } else {
        merged = Value::list();
        merged.append(std::move(value));
      }
    }
    for (Field& source : merged.fields()) {
      if (source.value.type() != Value::Type::record) {
        throw InputError("'<<' merges keys and values only", source.value.position());
      }
      for (Field& field : source.value.fields()) {
        if (keys.insert(field.key).second) record.fields().push_back(std::move(field));
      }
    }
    return record;
  }

  YamlEvents events_;
  std::map<std::string, Value> anchors_;
  std::size_t values_ = 0;
  std::size_t text_size_ = 0;
};

}  // namespace

void check_key_length(const std::string& key, Position position) {
  // No byte takes more than six to print.
  if (key.size() * 6 + 2 <= longest_key || to_text(Value(key)).size() <= longest_key) return;
  throw InputError(fmt::format("a key is longer than {} bytes, with its escapes", longest_key),
                   position);
}

std::vector<Value> parse_yaml(std::string_view bytes) {
  if (bytes.size() > largest_scenario_file) {
    throw InputError(fmt::format("it is larger than {} MiB", largest_scenario_file >> 20U));
  }
  return YamlReader(bytes).documents();
}

}  // namespace stalemate::sim
