#include "plan/yaml.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

namespace stalemate::sim {
namespace {

// Aliases can make a small file expand without end, so these bound the result and not the text.
constexpr int deepest_nesting = 32;
constexpr int most_values = 1'000'000;

Position position_of(const YAML::Mark& mark) {
  if (mark.is_null()) return {};
  return {static_cast<std::uint32_t>(mark.line + 1), static_cast<std::uint32_t>(mark.column + 1)};
}

class Converter {
 public:
  /// yaml-cpp places an empty value on the next token, so one takes the position of its key.
  Value convert(const YAML::Node& node, Position of_key, int depth) {
    const Position position = node.IsNull() ? of_key : position_of(node.Mark());
    if (depth > deepest_nesting) {
      throw InputError(fmt::format("nested more than {} deep", deepest_nesting), position);
    }
    if (++values_ > most_values) {
      throw InputError(fmt::format("more than {} values, aliases expanded", most_values), position);
    }
    Value value;
    if (node.IsScalar()) {
      value = node.Scalar();
    } else if (node.IsSequence()) {
      value = Value::list();
      for (const YAML::Node& item : node) {
        value.append(convert(item, position_of(item.Mark()), depth + 1));
      }
    } else if (node.IsMap()) {
      value = convert_map(node, depth);
    }
    value.set_position(position);
    return value;
  }

 private:
  Value convert_map(const YAML::Node& node, int depth) {
    Value record = Value::record();
    Value merged;
    std::set<std::string> keys;
    for (const auto& entry : node) {
      const Position position = position_of(entry.first.Mark());
      if (!entry.first.IsScalar()) throw InputError("a key must be plain text", position);
      const std::string key = entry.first.Scalar();
      if (!keys.insert(key).second) {
        throw InputError(fmt::format("the key '{}' appears twice", key), position);
      }
      Value value = convert(entry.second, position, depth + 1);
      if (key == "<<" && entry.first.Tag() != "!") {
        merged = value.type() == Value::Type::list ? std::move(value) : Value::list({value});
      } else {
        record.fields().push_back({key, std::move(value), position});
      }
    }
    for (const Field& source : merged.fields()) {
      if (source.value.type() != Value::Type::record) {
        throw InputError("'<<' merges keys and values only", source.value.position());
      }
      for (const Field& field : source.value.fields()) {
        if (keys.insert(field.key).second) record.fields().push_back(field);
      }
    }
    return record;
  }

  int values_ = 0;
};

bool reads_as_plain_text(std::string_view text) {
  const auto letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  const auto plain = [&](char c) {
    return letter(c) || (c >= '0' && c <= '9') ||
           std::string_view("-_./").find(c) != std::string_view::npos;
  };
  if (text.empty() || !letter(text.front()) || !std::ranges::all_of(text, plain)) return false;
  constexpr std::array keywords{"y", "n", "yes", "no", "on", "off", "true", "false", "null"};
  return std::ranges::none_of(keywords, [&](std::string_view keyword) {
    return std::ranges::equal(text, keyword, [](char a, char b) { return (a | 0x20) == b; });
  });
}

}  // namespace

Value parse_yaml(std::string_view text) {
  try {
    std::vector<YAML::Node> documents = YAML::LoadAll(std::string(text));
    while (!documents.empty() && documents.back().IsNull()) documents.pop_back();
    if (documents.empty()) throw InputError("the file is empty");
    if (documents.size() > 1) {
      throw InputError("a second document starts here; a file holds one scenario",
                       position_of(documents[1].Mark()));
    }
    return Converter().convert(documents.front(), {1, 1}, 0);
  } catch (const YAML::Exception& error) {
    throw InputError("not valid YAML: " + error.msg, position_of(error.mark));
  }
}

std::string yaml_scalar(std::string_view text) {
  if (reads_as_plain_text(text)) return std::string(text);
  YAML::Emitter emitter;
  emitter << YAML::DoubleQuoted << std::string(text);
  return emitter.c_str();
}

}  // namespace stalemate::sim
