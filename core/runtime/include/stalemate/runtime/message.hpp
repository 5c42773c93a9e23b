#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include "stalemate/runtime/pool.hpp"
#include "stalemate/runtime/result.hpp"

namespace stalemate {

/// What a message is about. Faults, triggers and the trace see a message only through this.
struct Subject {
  std::string_view op;
  std::string_view kind;
  std::string_view ns;
  std::string_view name;
  bool writes = false;
};

/// Such as "create Pod default/web-0".
std::string to_text(const Subject& subject);

/// Identifies a C++ type within one program. Compare it; never order by it or hash it in a trace.
using TypeTag = const void*;

namespace detail {
template <class T>
inline constexpr char type_anchor = 0;
}

template <class T>
constexpr TypeTag type_tag() {
  return &detail::type_anchor<T>;
}

/// An immutable value on its way between processes. Any struct can be the body. Requests and stream
/// messages have `Subject subject() const`, and a request names its `Reply` type.
class Message {
 public:
  Message(const Message&) = delete;
  Message& operator=(const Message&) = delete;

  TypeTag type() const { return type_; }
  const Subject& subject() const { return subject_; }
  std::uint64_t subject_hash() const { return subject_hash_; }
  /// Of the subject's op and kind alone.
  std::uint64_t operation_hash() const { return operation_hash_; }

  /// The body, or null if it is of another type.
  template <class T>
  const T* as() const;

 protected:
  explicit Message(TypeTag type) : type_(type) {}
  ~Message() = default;
  void set_subject(const Subject& subject);

 private:
  TypeTag type_;
  Subject subject_;
  std::uint64_t operation_hash_ = 0;
  std::uint64_t subject_hash_ = 0;
};

using MessagePtr = std::shared_ptr<const Message>;

namespace detail {

template <class T>
struct Boxed final : Message {
  explicit Boxed(T&& value) : Message(type_tag<T>()), body(std::move(value)) {
    if constexpr (requires { body.subject(); }) set_subject(body.subject());
  }
  mutable T body;  // Mutable so that the last owner can move it out.
};

}  // namespace detail

template <class T>
const T* Message::as() const {
  if (type_ != type_tag<T>()) return nullptr;
  return &static_cast<const detail::Boxed<T>*>(this)->body;
}

template <class T>
MessagePtr box(T body) {
  using Boxed = detail::Boxed<T>;
  return std::allocate_shared<Boxed>(detail::PoolAllocator<Boxed>(), std::move(body));
}

/// A reply whose type has been erased. Done travels as a null message.
using Answer = Result<MessagePtr>;

template <class T>
Answer to_answer(Result<T> result) {
  if (!result) return result.error();
  if constexpr (std::is_same_v<T, Done>) {
    return MessagePtr();
  } else {
    return box(std::move(*result));
  }
}

template <class T>
Result<T> from_answer(Answer&& answer) {
  if (!answer) return answer.error();
  if constexpr (std::is_same_v<T, Done>) {
    return Done{};
  } else {
    const MessagePtr message = std::move(*answer);
    STALEMATE_ASSERT(message && message->type() == type_tag<T>());
    T& body = static_cast<const detail::Boxed<T>&>(*message).body;
    if (message.use_count() == 1) return std::move(body);
    return body;
  }
}

}  // namespace stalemate
