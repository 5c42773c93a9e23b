#include "stalemate/sim/plan/input_error.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace stalemate::sim {
namespace {

std::string one_error_a_line(const std::vector<InputError>& parts) {
  std::string text;
  for (const InputError& part : parts) text.append(text.empty() ? "" : "\n").append(part.what());
  return text;
}

}  // namespace

InputError::InputError(const std::vector<InputError>& parts)
    : std::runtime_error(one_error_a_line(parts)),
      parts_(std::make_shared<std::vector<InputError>>(parts)) {}

InputError InputError::in_file(std::string_view file) const {
  if (parts_) {
    std::vector<InputError> placed;
    for (const InputError& part : *parts_) placed.push_back(part.in_file(file));
    return InputError(placed);
  }
  if (position_.line == 0) return InputError(fmt::format("{}: {}", file, what()));
  return InputError(fmt::format("{}:{}:{}: {}", file, position_.line, position_.column, what()));
}

bool InputErrors::has(const InputError& error) const {
  return std::ranges::any_of(errors_, [&](const InputError& known) {
    return known.position_ == error.position_ && std::string_view(known.what()) == error.what();
  });
}

void InputErrors::add(const InputError& error) {
  if (error.parts_) {
    for (const InputError& part : *error.parts_) add(part);
    return;
  }
  // An alias brings one mistake up many times.
  if (full() || has(error)) return;
  errors_.insert(std::ranges::upper_bound(errors_, error.position_, {}, &InputError::position_),
                 error);
}

void InputErrors::add(const InputErrors& others) {
  for (const InputError& error : others.errors_) add(error);
}

bool InputErrors::attempt(const std::function<void()>& work) try {
  work();
  return true;
} catch (const InputError& error) {
  add(error);
  return false;
}

void InputErrors::intersect(const InputErrors& others) {
  std::erase_if(errors_, [&](const InputError& error) { return !others.has(error); });
}

void InputErrors::throw_if_any() const {
  if (errors_.empty()) return;
  if (errors_.size() == 1) throw InputError(errors_.front());
  std::vector<InputError> parts = errors_;
  if (full()) parts.back() = InputError(fmt::format("only {} mistakes are shown", most_reported));
  throw InputError(parts);
}

}  // namespace stalemate::sim
