// How values pass between the processes of one program. They are never stored, so they have no
// version, and the reader knows their type. Each run of a campaign sends several, so they are
// written straight to bytes: a detour through a JSON tree would cost a tenth of the run.
#pragma once

#include <bit>
#include <chrono>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <tuple>

#include "stalemate/runtime/assert.hpp"
#include "stalemate/sim/run.hpp"

/// Lets a struct pass, as a list of its members. Use it in the struct's namespace, with a name for
/// each member in order: one too few does not compile, so a new member cannot be forgotten.
#define STALEMATE_WIRE(Type, ...)                                             \
  inline void put_on(::stalemate::sim::WireWriter& wire, const Type& whole) { \
    const auto& [__VA_ARGS__] = whole;                                        \
    wire.put(std::tie(__VA_ARGS__));                                          \
  }                                                                           \
  inline void get_from(::stalemate::sim::WireReader& wire, Type& whole) {     \
    auto& [__VA_ARGS__] = whole;                                              \
    auto members = std::tie(__VA_ARGS__);                                     \
    wire.get(members);                                                        \
  }

namespace stalemate::sim {

/// A pointer passes as it is, since a child has its parent's addresses for all that was there at
/// the fork.
class WireWriter {
 public:
  template <class T>
  void put(const T& value) {
    if constexpr (requires { put_on(*this, value); }) {
      put_on(*this, value);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      put_number(static_cast<std::uint64_t>(value));
    } else if constexpr (std::is_floating_point_v<T> || std::is_pointer_v<T>) {
      put_number(std::bit_cast<std::uint64_t>(value));
    } else if constexpr (std::is_same_v<T, std::string>) {
      put_number(value.size());
      value.copy(room_for(value.size()), value.size());
      size_ += value.size();
    } else if constexpr (requires { T::to_cbor(value); }) {
      put(T::to_cbor(value));
    } else if constexpr (requires { value.time_since_epoch(); }) {
      put(value.time_since_epoch());
    } else if constexpr (requires { value.count(); }) {
      put(value.count());
    } else if constexpr (requires { value.has_value(); }) {
      put(value.has_value());
      if (value) put(*value);
    } else if constexpr (std::ranges::range<T>) {
      put_number(value.size());
      for (const auto& item : value) put(item);
    } else {
      std::apply([&](const auto&... members) { (put(members), ...); }, value);
    }
  }

  std::string bytes() && {
    bytes_.resize(size_);
    return std::move(bytes_);
  }

 private:
  static constexpr std::size_t longest_number = 10;

  char* room_for(std::size_t more) {
    if (bytes_.size() - size_ < more) bytes_.resize(2 * (size_ + more) + 200);
    return bytes_.data() + size_;
  }

  /// Seven bits to a byte, the lowest first. The eighth says that more follow.
  void put_number(std::uint64_t number) {
    char* const first = room_for(longest_number);
    char* next = first;
    for (; number >= 0x80; number >>= 7U) *next++ = static_cast<char>(number | 0x80U);
    *next++ = static_cast<char>(number);
    size_ += next - first;
  }

  /// Only the first `size_` have been written.
  std::string bytes_;
  std::size_t size_ = 0;
};

class WireReader {
 public:
  explicit WireReader(std::string_view bytes) : bytes_(bytes) {}

  /// `value` must be empty.
  template <class T>
  void get(T& value) {
    if constexpr (requires { get_from(*this, value); }) {
      get_from(*this, value);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      value = static_cast<T>(get_number());
    } else if constexpr (std::is_floating_point_v<T> || std::is_pointer_v<T>) {
      value = std::bit_cast<T>(get_number());
    } else if constexpr (std::is_same_v<T, std::string>) {
      value = std::string(take(get_number()));
    } else if constexpr (requires { T::to_cbor(value); }) {
      value = T::from_cbor(next<std::vector<std::uint8_t>>());
    } else if constexpr (requires { value.time_since_epoch(); }) {
      value = T(next<typename T::duration>());
    } else if constexpr (requires { value.count(); }) {
      value = T(next<typename T::rep>());
    } else if constexpr (requires { value.has_value(); }) {
      if (next<bool>()) get(value.emplace());
    } else if constexpr (requires { value.resize(0); }) {
      value.resize(get_number());
      for (auto& item : value) get(item);
    } else if constexpr (requires { typename T::mapped_type; }) {
      for (std::uint64_t left = get_number(); left > 0; --left)
        value.insert(next<std::pair<typename T::key_type, typename T::mapped_type>>());
    } else if constexpr (std::ranges::range<T>) {
      for (std::uint64_t left = get_number(); left > 0; --left)
        value.insert(next<typename T::value_type>());
    } else {
      std::apply([&](auto&... members) { (get(members), ...); }, value);
    }
  }

  template <class T>
  T next() {
    T value{};
    get(value);
    return value;
  }

 private:
  std::string_view take(std::size_t size) {
    STALEMATE_ASSERT(size <= bytes_.size());
    const std::string_view taken = bytes_.substr(0, size);
    bytes_.remove_prefix(size);
    return taken;
  }

  std::uint64_t get_number() {
    std::uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
      const auto byte = static_cast<std::uint8_t>(take(1).front());
      number |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return number;
    }
  }

  std::string_view bytes_;
};

/// Its position and its file do not pass.
void put_on(WireWriter& wire, const std::same_as<Value> auto& value) {
  wire.put(value.type());
  switch (value.type()) {
    case Value::Type::none:
      return;
    case Value::Type::text:
      return wire.put(value.text());
    case Value::Type::integer:
      return wire.put(value.integer());
    case Value::Type::boolean:
      return wire.put(value.flag());
    case Value::Type::duration:
      return wire.put(value.duration());
    case Value::Type::real:
      return wire.put(value.real());
    case Value::Type::list:
    case Value::Type::record:
      wire.put(value.fields().size());
      for (const Field& field : value.fields()) wire.put(std::tie(field.key, field.value));
  }
}
void get_from(WireReader& wire, Value& value);

STALEMATE_WIRE(Step, verb, args)
STALEMATE_WIRE(Plan, world, seed, steps)
STALEMATE_WIRE(ProgramRun, escapes, refused, notes, did_work, requests, cpu_s)

template <class T>
std::string to_wire(const T& value) {
  WireWriter wire;
  wire.put(value);
  return std::move(wire).bytes();
}

template <class T>
T from_wire(std::string_view bytes) {
  return WireReader(bytes).next<T>();
}

}  // namespace stalemate::sim
