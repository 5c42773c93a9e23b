#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "stalemate/records/details.hpp"
#include "stalemate/runtime/assert.hpp"
#include "stalemate/runtime/time.hpp"

// Turns records into bytes for snapshots and disks. A number is a base-128 varint; a string or a
// collection is its length and then its items; a struct is what its `fields` lists, in order.
namespace stalemate::core {

template <class T>
concept HasFields = requires(T& value) { T::fields(value); };

template <class T>
concept Scalar = std::is_integral_v<T> || std::is_enum_v<T>;

class Encoder {
 public:
  template <class... Values>
  void write(const Values&... values) {
    (put(values), ...);
  }
  std::string take() { return std::move(bytes_); }

 private:
  void put(Scalar auto value) {
    auto bits = static_cast<std::uint64_t>(value);
    for (; bits >= 0x80; bits >>= 7U) bytes_ += static_cast<char>(bits | 0x80U);
    bytes_ += static_cast<char>(bits);
  }
  void put(Duration duration) { put(duration.count()); }
  void put(WallTime time) { put(time.time_since_epoch()); }
  void put(const std::string& text) {
    put(text.size());
    bytes_ += text;
  }
  template <HasFields T>
  void put(const T& record) {
    std::apply([this](const auto&... fields) { this->write(fields...); }, T::fields(record));
  }
  template <class First, class Second>
  void put(const std::pair<First, Second>& pair) {
    write(pair.first, pair.second);
  }
  template <class T>
  void put(const std::shared_ptr<const T>& pointer) {
    put(*pointer);
  }
  template <class T>
  void put(const Shared<T>& shared) {
    put(static_cast<bool>(shared));
    if (shared) put(*shared);
  }
  template <class T>
  void put(const std::optional<T>& maybe) {
    put(maybe.has_value());
    if (maybe) put(*maybe);
  }

  template <std::ranges::sized_range Items>
  void put(const Items& items) {
    put(std::ranges::size(items));
    for (const auto& item : items) put(item);
  }

  std::string bytes_;
};

class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  template <class... Values>
  void read(Values&... values) {
    (get(values), ...);
  }
  /// Whether the bytes held exactly what was read.
  bool complete() const { return !failed_ && rest_.empty(); }

 private:
  template <Scalar T>
  void get(T& value) {
    std::uint64_t bits = 0;
    bool more = true;
    for (unsigned shift = 0; more && shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<std::uint8_t>(rest_.front());
      rest_.remove_prefix(1);
      bits |= std::uint64_t{byte & 0x7fU} << shift;
      more = byte >= 0x80;
    }
    if constexpr (requires { names_of(value); }) more = more || bits >= names_of(value).size();
    failed_ = failed_ || more;
    value = static_cast<T>(failed_ ? 0 : bits);
  }
  /// Every item takes a byte at least, so a damaged length cannot ask for much memory.
  std::size_t get_length() {
    std::size_t length = 0;
    get(length);
    failed_ = failed_ || length > rest_.size();
    return failed_ ? 0 : length;
  }
  void get(Duration& duration) {
    Duration::rep count = 0;
    get(count);
    duration = Duration(count);
  }
  void get(WallTime& time) {
    Duration since_epoch{};
    get(since_epoch);
    time = WallTime(since_epoch);
  }
  void get(std::string& text) {
    const std::size_t length = get_length();
    text = rest_.substr(0, length);
    rest_.remove_prefix(length);
  }
  template <HasFields T>
  void get(T& record) {
    std::apply([this](auto&... fields) { this->read(fields...); }, T::fields(record));
  }
  template <class First, class Second>
  void get(std::pair<First, Second>& pair) {
    read(pair.first, pair.second);
  }
  template <class T>
  void get(std::shared_ptr<const T>& pointer) {
    T value;
    get(value);
    pointer = std::make_shared<const T>(std::move(value));
  }
  template <class T>
  void get(std::optional<T>& maybe) {
    bool present = false;
    get(present);
    if (present) get(maybe.emplace());
  }

  template <class T>
  void get(Shared<T>& shared) {
    std::optional<T> value;
    get(value);
    if (value) shared = std::move(*value);
  }
  template <class Key, class T>
  void get(std::map<Key, T>& map) {
    std::vector<std::pair<Key, T>> pairs;
    get(pairs);
    map = {pairs.begin(), pairs.end()};
  }
  template <class T>
  void get(std::vector<T>& items) {
    for (std::size_t left = get_length(); left > 0 && !failed_; --left) get(items.emplace_back());
  }

  std::string_view rest_;
  bool failed_ = false;
};

template <class T>
std::string encode(const T& value) {
  Encoder encoder;
  encoder.write(value);
  return encoder.take();
}

/// For what this process wrote to its own disk, once read_stored has found the checksum right.
template <class T>
T decode_own(std::string_view bytes) {
  T value;
  Decoder decoder(bytes);
  decoder.read(value);
  STALEMATE_ASSERT(decoder.complete());
  return value;
}

}  // namespace stalemate::core
