#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "stalemate/runtime/time.hpp"
#include "stalemate/sim/plan/input_error.hpp"

namespace stalemate::sim {

struct Field;

/// A step's arguments, a world's set-up or a table's cell. Asking for the wrong type is an
/// assertion failure: a plan's values have been checked against their declarations.
///
/// It can hold any JSON document, such as a manifest. A null is a field whose value is not given.
class Value {
 public:
  enum class Type : std::uint8_t { none, text, integer, boolean, duration, list, record, real };

  Value();
  Value(std::string text);
  Value(std::string_view text);
  Value(const char* text);
  template <std::integral Integer>
  Value(Integer number);
  template <class Rep, class Period>
  Value(std::chrono::duration<Rep, Period> duration);

  /// A finite number with a fraction or an exponent. Only documents have these.
  static Value real(double number);
  /// Text that a file has without quotes, which in a document may stand for a number or a flag.
  static Value bare(std::string_view text);
  static Value list();
  static Value list(std::vector<Value> items);
  static Value record();
  static Value record(std::vector<Field> fields);

  Type type() const { return type_; }
  /// False for a field that was not given.
  bool given() const { return type_ != Type::none; }

  bool is_bare() const { return bare_; }

  /// Empty when not given.
  const std::string& text() const;
  std::int64_t integer() const;
  double real() const;
  /// False when not given.
  bool flag() const;
  Duration duration() const;

  /// A record's fields, or a list's items with empty keys. Empty when not given.
  const std::vector<Field>& fields() const { return fields_; }
  std::vector<Field>& fields() { return fields_; }
  const Value& operator[](std::string_view key) const;
  /// Replaces or appends.
  void set(std::string_view key, Value value);
  void erase(std::string_view key);
  void append(Value item);

  Position position() const { return position_; }
  void set_position(Position position) { position_ = position; }

  /// For a record that came from another file than its plan did: that file. Otherwise empty.
  std::string_view file() const;
  void set_file(std::string file);

  /// Files, positions and quotes do not count.
  bool operator==(const Value& other) const;

 private:
  Value(Type type, std::int64_t number);

  Type type_ = Type::none;
  bool bare_ = false;
  Position position_;
  std::int64_t number_ = 0;
  /// For a record, its file.
  std::string text_;
  std::vector<Field> fields_;
};

struct Field {
  std::string key;
  Value value;
  Position key_position;

  bool operator==(const Field& other) const { return key == other.key && value == other.value; }
};

// These need Field to be complete.
template <std::integral Integer>
Value::Value(Integer number)
    : Value(std::same_as<Integer, bool> ? Type::boolean : Type::integer,
            static_cast<std::int64_t>(number)) {}
template <class Rep, class Period>
Value::Value(std::chrono::duration<Rep, Period> duration)
    : Value(Type::duration, Duration(duration).count()) {}
inline Value::Value() = default;
inline Value::Value(std::string text) : type_(Type::text), text_(std::move(text)) {}
inline Value::Value(std::string_view text) : type_(Type::text), text_(text) {}
inline Value::Value(const char* text) : type_(Type::text), text_(text) {}
inline Value::Value(Type type, std::int64_t number) : type_(type), number_(number) {}
inline Value Value::list() {
  return {Type::list, 0};
}
inline Value Value::record() {
  return {Type::record, 0};
}

/// One line of YAML that reads back as the same value.
std::string to_text(const Value& value);

/// Gives each bare text in a document the type that kubectl would: `3`, `0644`, `0.5`, `true` and
/// `no` are not text.
Value with_scalars_typed(Value document);

/// Reads "500ms", "1.5s" or "1m30s". Throws InputError.
Duration parse_duration(std::string_view text, Position position = {});

}  // namespace stalemate::sim
