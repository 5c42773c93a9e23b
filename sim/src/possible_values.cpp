#include "stalemate/sim/possible_values.hpp"

#include <algorithm>
#include <cctype>

#include "stalemate/sim/world_type.hpp"

namespace stalemate::sim {
namespace {

void collect_at(const Value& value, std::string_view path, PossibleValues::Texts& found) {
  if (value.type() == Value::Type::list) {
    for (const Field& item : value.fields()) collect_at(item.value, path, found);
  } else if (value.type() == Value::Type::record) {
    const std::size_t dot = path.find('.');
    collect_at(value[path.substr(0, dot)], dot == path.npos ? "" : path.substr(dot + 1), found);
  } else if (value.given() && path.empty()) {
    found.insert(plain_text(value));
  }
}

bool has_word(std::string_view name, std::string_view word) {
  const auto is_edge = [&](std::size_t index) {
    return index >= name.size() || std::isalnum(static_cast<unsigned char>(name[index])) == 0;
  };
  if (word.empty() || word == name) return false;
  for (std::size_t at = name.find(word); at != name.npos; at = name.find(word, at + 1)) {
    if ((at == 0 || is_edge(at - 1)) && is_edge(at + word.size())) return true;
  }
  return false;
}

}  // namespace

PossibleValues::Texts PossibleValues::given(const StepKey& key) const {
  Texts found;
  for (const Step& step : steps_) {
    if (key.verb.empty() ? step.verb->kind == Verb::Kind::request : step.verb->name == key.verb) {
      collect_at(step.args, key.path, found);
    }
  }
  return found;
}

bool PossibleValues::contains(std::string_view value) const {
  return exact_.contains(value) || std::ranges::any_of(stems_, [&](const std::string& stem) {
           return has_word(value, stem);
         });
}

std::function<void(PossibleValues&)> values_given(std::vector<StepKey> keys,
                                                  std::vector<std::string> constants) {
  return [keys = std::move(keys), constants = std::move(constants)](PossibleValues& values) {
    for (const StepKey& key : keys) values.add_all(values.given(key));
    for (const std::string& constant : constants) values.add(constant);
  };
}

std::string plain_text(const Value& value) {
  return value.type() == Value::Type::text ? value.text() : to_text(value);
}

}  // namespace stalemate::sim
