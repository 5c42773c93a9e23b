#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "stalemate/runtime/assert.hpp"

namespace stalemate {

enum class Code : std::uint8_t {
  timeout,      ///< No answer came. The request may have been applied, or may still be.
  interrupted,  ///< The exchange broke off. The request may have been applied.
  unavailable,  ///< Turned away unread; another server or a later try may do.
  not_found,
  already_exists,
  conflict,
  invalid,
  forbidden,
  expired,
  in_use,
  corrupt,
  unimplemented,  ///< The real system would take the request, but this model of it cannot.
};

std::string_view to_text(Code code);

struct Error {
  Code code = Code::timeout;
  std::string message;
  /// The HTTP status that a fault has chosen for it. With zero, an API goes by the code.
  std::uint16_t status = 0;

  /// Whether the caller may conclude that the request changed nothing.
  bool definite() const { return code != Code::timeout && code != Code::interrupted; }
  /// Whether the fault lies with the way to the server, and not with the request.
  bool transient() const { return !definite() || code == Code::unavailable; }
};

namespace detail {

/// An Error on the heap, or none. A success then has only a null pointer to move and destroy.
class HeldError {
 public:
  HeldError() = default;
  explicit HeldError(Error&& error);
  HeldError(const HeldError& other)
      : error_(other.error_ != nullptr ? copy(*other.error_) : nullptr) {}
  HeldError(HeldError&& other) noexcept : error_(std::exchange(other.error_, nullptr)) {}
  HeldError& operator=(HeldError other) noexcept {
    std::swap(error_, other.error_);
    return *this;
  }
  ~HeldError() {
    if (error_ != nullptr) destroy(error_);
  }

  const Error* get() const { return error_; }

 private:
  static Error* copy(const Error& error);
  static void destroy(Error* error) noexcept;

  Error* error_ = nullptr;
};

}  // namespace detail

template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(Error error) : error_(std::move(error)) {}

  explicit operator bool() const { return value_.has_value(); }
  bool failed_with(Code code) const {
    return error_.get() != nullptr && error_.get()->code == code;
  }

  T& operator*() { return value_ ? *value_ : (no_value(), *value_); }
  const T& operator*() const { return value_ ? *value_ : (no_value(), *value_); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }

  const Error& error() const {
    STALEMATE_ASSERT(error_.get() != nullptr);
    return *error_.get();
  }

 private:
  [[noreturn]] static void no_value() {
    fail_assertion("the result holds a value", __FILE_NAME__, __LINE__);
  }

  std::optional<T> value_;
  detail::HeldError error_;
};

/// The value of an operation that has nothing to return.
struct Done {};
using Status = Result<Done>;

/// Drops the value. An error with the code `harmless` counts as success.
template <class T>
Status status_of(const Result<T>& result, std::optional<Code> harmless = std::nullopt) {
  if (result || result.error().code == harmless) return Done{};
  return result.error();
}

}  // namespace stalemate
