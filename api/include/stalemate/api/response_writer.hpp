#pragma once

#include <string>
#include <string_view>

#include "stalemate/api/exchange.hpp"

// Turns responses into a connection's bytes.
namespace stalemate::api {

/// What a request allows its answer to be.
struct Framing {
  bool keeps_alive = false;
  /// Without chunks, a stream ends with its connection.
  bool takes_chunks = false;
};

/// The head of a response whose whole body follows as it is.
std::string frame_head(const Response& response, Framing framing);
std::string frame_continue();

std::string frame_stream_head(const Response& response, Framing framing);
/// `piece` is not empty.
std::string frame_stream_piece(std::string_view piece, Framing framing);
std::string frame_stream_end(Framing framing);

}  // namespace stalemate::api
