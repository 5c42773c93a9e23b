#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

namespace stalemate::sim {

/// One text, or nothing at first.
struct RegisterModel {
  using State = std::optional<std::string>;

  struct Input {
    enum class Op : std::uint8_t { read, write, compare_and_set };

    Op op = Op::read;
    State value;
    State expected;
    /// Only for a KeyValueModel.
    std::string key;
  };
  struct Output {
    enum class Kind : std::uint8_t { value, done, mismatch };

    Kind kind = Kind::done;
    State value;

    bool operator==(const Output&) const = default;
  };

  static Input read() { return {}; }
  static Input write(State value) { return {Input::Op::write, std::move(value)}; }
  static Input compare_and_set(State expected, State value) {
    return {Input::Op::compare_and_set, std::move(value), std::move(expected)};
  }

  /// The answer to a read.
  static Output found(State value) { return {Output::Kind::value, std::move(value)}; }
  /// The answer to a write, and to a compare-and-set that has set.
  static Output done() { return {}; }
  /// The answer to a compare-and-set that has found another value.
  static Output mismatch() { return {Output::Kind::mismatch}; }

  static Output apply(State& state, const Input& input);
  static std::string describe(const Input& input);
  static std::string describe(const Output& output);
};

/// A register for each key.
struct KeyValueModel : private RegisterModel {
  using RegisterModel::Input;
  using RegisterModel::Output;
  using RegisterModel::State;

  static Input get(std::string key) { return {.key = std::move(key)}; }
  static Input put(std::string key, std::string value) {
    return {Input::Op::write, std::move(value), {}, std::move(key)};
  }
  static Input erase(std::string key) { return {Input::Op::write, {}, {}, std::move(key)}; }
  static Input compare_and_set(std::string key, State expected, State value) {
    return {Input::Op::compare_and_set, std::move(value), std::move(expected), std::move(key)};
  }

  using RegisterModel::apply;
  using RegisterModel::describe;
  using RegisterModel::done;
  using RegisterModel::found;
  using RegisterModel::mismatch;

  static std::string key(const Input& input) { return input.key; }
};

}  // namespace stalemate::sim
