#include "stalemate/api/response_writer.hpp"

#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/http/chunk_encode.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/message.hpp>

namespace stalemate::api {
namespace {

namespace http = boost::beast::http;
using boost::beast::buffers_to_string;
using Head = http::response<http::empty_body>;

Head head_of(const Response& response, Framing framing) {
  Head head;
  head.result(response.status);
  if (!response.content_type.empty()) head.set(http::field::content_type, response.content_type);
  for (const auto& [name, value] : response.headers) head.insert(name, value);
  head.keep_alive(framing.keeps_alive);
  return head;
}

std::string bytes_of(const Head& head) {
  return buffers_to_string(http::fields::writer(head, head.version(), head.result_int()).get());
}

}  // namespace

std::string frame_head(const Response& response, Framing framing) {
  Head head = head_of(response, framing);
  head.content_length(response.body.size());
  return bytes_of(head);
}

std::string frame_continue() {
  Head head;
  head.result(http::status::continue_);
  return bytes_of(head);
}

std::string frame_stream_head(const Response& response, Framing framing) {
  Head head = head_of(response, framing);
  head.chunked(framing.takes_chunks);
  return bytes_of(head);
}

std::string frame_stream_piece(std::string_view piece, Framing framing) {
  if (!framing.takes_chunks) return std::string(piece);
  return buffers_to_string(http::make_chunk(boost::asio::buffer(piece)));
}

std::string frame_stream_end(Framing framing) {
  return framing.takes_chunks ? buffers_to_string(http::make_chunk_last()) : "";
}

}  // namespace stalemate::api
