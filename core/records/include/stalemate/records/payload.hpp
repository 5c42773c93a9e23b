#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "stalemate/runtime/message.hpp"

namespace stalemate::core {

/// Canonical JSON, which is compared and hashed as text. It is the Payload of a kind without a C++
/// type.
class JsonText {
 public:
  JsonText() = default;
  explicit JsonText(std::string text)
      : text_(std::make_shared<const std::string>(std::move(text))) {}

  std::string_view text() const { return text_ ? std::string_view(*text_) : std::string_view(); }
  bool operator==(const JsonText& other) const {
    return text_ == other.text_ || text() == other.text();
  }
  /// A clause for each field.
  std::string describe() const;

 private:
  std::shared_ptr<const std::string> text_;
};

/// An object's spec or status: an immutable, shared value of its kind's own type. The type has
/// `==` and `std::string describe() const`.
class Payload {
 public:
  Payload() = default;
  template <class T>
  explicit Payload(T value) : held_(std::make_shared<const Holder<T>>(std::move(value))) {}

  /// A default value if there is none.
  template <class T>
  const T& as() const {
    static const T blank{};
    if (!held_) return blank;
    STALEMATE_ASSERT(held_->type() == type_tag<T>());
    return static_cast<const Holder<T>&>(*held_).value;
  }

  /// Whether as() may be asked for this type.
  template <class T>
  bool can_be() const {
    return !held_ || held_->type() == type_tag<T>();
  }

  bool operator==(const Payload& other) const {
    if (held_ == other.held_) return true;
    return held_ ? held_->equals(other) : other.held_->equals(*this);
  }
  std::string describe() const { return held_ ? held_->describe() : std::string(); }

 private:
  struct Base {
    virtual ~Base() = default;
    virtual TypeTag type() const = 0;
    virtual bool equals(const Payload& other) const = 0;
    virtual std::string describe() const = 0;
  };

  template <class T>
  struct Holder final : Base {
    explicit Holder(T initial) : value(std::move(initial)) {}
    TypeTag type() const override { return type_tag<T>(); }
    bool equals(const Payload& other) const override { return value == other.as<T>(); }
    std::string describe() const override { return value.describe(); }
    T value;
  };

  std::shared_ptr<const Base> held_;
};

}  // namespace stalemate::core
