#include "stalemate/sim/plan/value.hpp"

#include <algorithm>
#include <bit>

#include "stalemate/runtime/assert.hpp"

namespace stalemate::sim {
namespace {

// Keys of one length seldom start alike, so few comparisons get as far as memcmp.
auto find_field(auto& fields, std::string_view key) {
  const char first = key.empty() ? '\0' : key.front();
  return std::ranges::find_if(
      fields, [&](const Field& field) { return field.key[0] == first && field.key == key; });
}

}  // namespace

Value Value::real(double number) {
  return {Type::real, std::bit_cast<std::int64_t>(number)};
}

Value Value::bare(std::string_view text) {
  Value value(text);
  value.bare_ = true;
  return value;
}

Value Value::list(std::vector<Value> items) {
  Value value;
  value.type_ = Type::list;
  for (Value& item : items) value.append(std::move(item));
  return value;
}

Value Value::record(std::vector<Field> fields) {
  Value value;
  value.type_ = Type::record;
  value.fields_ = std::move(fields);
  return value;
}

const std::string& Value::text() const {
  STALEMATE_ASSERT(type_ == Type::text || type_ == Type::none);
  return text_;
}

std::int64_t Value::integer() const {
  STALEMATE_ASSERT(type_ == Type::integer);
  return number_;
}

double Value::real() const {
  STALEMATE_ASSERT(type_ == Type::real);
  return std::bit_cast<double>(number_);
}

bool Value::flag() const {
  STALEMATE_ASSERT(type_ == Type::boolean || type_ == Type::none);
  return number_ != 0;
}

Duration Value::duration() const {
  STALEMATE_ASSERT(type_ == Type::duration);
  return Duration(number_);
}

const Value& Value::operator[](std::string_view key) const {
  static const Value absent;
  const auto found = find_field(fields_, key);
  return found == fields_.end() ? absent : found->value;
}

void Value::set(std::string_view key, Value value) {
  STALEMATE_ASSERT(type_ == Type::record);
  const auto found = find_field(fields_, key);
  if (found != fields_.end()) {
    found->value = std::move(value);
  } else {
    // Most records are built key by key, and stay this small.
    if (fields_.empty()) fields_.reserve(6);
    fields_.emplace_back(std::string(key), std::move(value));
  }
}

void Value::erase(std::string_view key) {
  std::erase_if(fields_, [&](const Field& field) { return field.key == key; });
}

void Value::append(Value item) {
  STALEMATE_ASSERT(type_ == Type::list);
  fields_.push_back({{}, std::move(item)});
}

bool Value::operator==(const Value& other) const {
  return type_ == other.type_ && number_ == other.number_ &&
         (type_ == Type::record || text_ == other.text_) && fields_ == other.fields_;
}

std::string_view Value::file() const {
  return type_ == Type::record ? text_ : std::string_view();
}

void Value::set_file(std::string file) {
  STALEMATE_ASSERT(type_ == Type::record);
  text_ = std::move(file);
}

}  // namespace stalemate::sim
