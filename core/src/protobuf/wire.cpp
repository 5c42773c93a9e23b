#include "protobuf/wire.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include "stalemate/core/manifests/document.hpp"

namespace stalemate::core::protobuf {
namespace {

using google::protobuf::internal::WireFormatLite;
using google::protobuf::io::CodedInputStream;

CodedInputStream stream_over(std::string_view bytes) {
  return CodedInputStream(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                          static_cast<int>(bytes.size()));
}

void require_whole(bool is_whole) {
  if (!is_whole) manifest::malformed("the protobuf body is cut short or corrupt");
}

void require_encoding(const Field& field, Field::Encoding encoding) {
  if (field.encoding != encoding)
    manifest::malformed(
        fmt::format("field {} of a protobuf message has the wrong wire type", field.number));
}

}  // namespace

std::int64_t Field::integer() const {
  require_encoding(*this, Encoding::varint);
  return static_cast<std::int64_t>(bits);
}

double Field::real() const {
  require_encoding(*this, Encoding::fixed);
  return std::bit_cast<double>(bits);
}

std::string_view Field::bytes() const {
  require_encoding(*this, Encoding::delimited);
  return content;
}

Fields::Fields(std::string_view message) {
  CodedInputStream in = stream_over(message);
  while (static_cast<std::size_t>(in.CurrentPosition()) < message.size()) {
    const std::uint32_t tag = in.ReadTag();
    Field field{.number = WireFormatLite::GetTagFieldNumber(tag)};
    require_whole(field.number > 0);
    const auto type = WireFormatLite::GetTagWireType(tag);
    if (type == WireFormatLite::WIRETYPE_VARINT) {
      require_whole(in.ReadVarint64(&field.bits));
    } else if (type == WireFormatLite::WIRETYPE_LENGTH_DELIMITED) {
      int size = 0;
      require_whole(in.ReadVarintSizeAsInt(&size));
      field.encoding = Field::Encoding::delimited;
      field.content = message.substr(in.CurrentPosition(), size);
      require_whole(in.Skip(size));
    } else if (type == WireFormatLite::WIRETYPE_FIXED64) {
      field.encoding = Field::Encoding::fixed;
      require_whole(in.ReadLittleEndian64(&field.bits));
    } else {
      // No type of Kubernetes has a group, or a field of 32 fixed bits.
      require_whole(type == WireFormatLite::WIRETYPE_FIXED32 && in.Skip(sizeof(std::uint32_t)));
      continue;
    }
    fields_.push_back(field);
  }
}

const Field* Fields::last(int number) const {
  const auto found = std::find_if(fields_.rbegin(), fields_.rend(),
                                  [&](const Field& field) { return field.number == number; });
  return found == fields_.rend() ? nullptr : &*found;
}

std::int64_t Fields::integer(int number) const {
  return has(number) ? last(number)->integer() : 0;
}

std::string_view Fields::bytes(int number) const {
  return has(number) ? last(number)->bytes() : std::string_view();
}

std::vector<Field> unpack(const Field& list) {
  std::vector<Field> items;
  CodedInputStream in = stream_over(list.bytes());
  while (static_cast<std::size_t>(in.CurrentPosition()) < list.content.size())
    require_whole(in.ReadVarint64(&items.emplace_back(Field{.number = list.number}).bits));
  return items;
}

}  // namespace stalemate::core::protobuf
