// Protobuf's wire format, which says nothing of names or types.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace stalemate::core::protobuf {

struct Field {
  enum class Encoding : std::uint8_t { varint, fixed, delimited };

  int number = 0;
  Encoding encoding = Encoding::varint;
  std::uint64_t bits = 0;
  std::string_view content;

  // Each of these throws manifest::Rejection if the field has another encoding.
  std::int64_t integer() const;
  double real() const;
  std::string_view bytes() const;
};

/// The fields of one message, in the order in which they were sent. They are views of the bytes.
class Fields {
 public:
  /// Throws manifest::Rejection.
  explicit Fields(std::string_view message);

  auto begin() const { return fields_.begin(); }
  auto end() const { return fields_.end(); }
  /// Of the last field that has this number. Zero or empty if there is none.
  std::int64_t integer(int number) const;
  std::string_view bytes(int number) const;
  bool has(int number) const { return last(number) != nullptr; }

 private:
  const Field* last(int number) const;

  std::vector<Field> fields_;
};

/// The items of a packed list of integers. Throws manifest::Rejection.
std::vector<Field> unpack(const Field& list);

}  // namespace stalemate::core::protobuf
