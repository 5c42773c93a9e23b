#include "stalemate/sim/history/models.hpp"

#include <fmt/format.h>

namespace stalemate::sim {
namespace {

std::string register_text(const RegisterModel::State& value) {
  return value ? fmt::format("'{}'", *value) : "nothing";
}

}  // namespace

RegisterModel::Output RegisterModel::apply(State& state, const Input& input) {
  if (input.op == Input::Op::read) return found(state);
  if (input.op == Input::Op::compare_and_set && state != input.expected) return mismatch();
  state = input.value;
  return done();
}

std::string RegisterModel::describe(const Input& input) {
  const std::string key = input.key.empty() ? "" : " " + input.key;
  if (input.op == Input::Op::read) return "read" + key;
  if (input.op == Input::Op::compare_and_set) {
    return fmt::format("set{} to {} if it is {}", key, register_text(input.value),
                       register_text(input.expected));
  }
  return input.value ? fmt::format("set{} to {}", key, register_text(input.value)) : "erase" + key;
}

std::string RegisterModel::describe(const Output& output) {
  if (output.kind == Output::Kind::value) return register_text(output.value);
  return output.kind == Output::Kind::done ? "ok" : "a mismatch";
}

}  // namespace stalemate::sim
