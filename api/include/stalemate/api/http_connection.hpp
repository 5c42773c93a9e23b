#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "stalemate/api/request_reader.hpp"
#include "stalemate/api/server.hpp"

namespace stalemate::api {

/// What a call needs of the HTTP/1.1 connection that it came on.
class HttpConnection {
 public:
  virtual ~HttpConnection() = default;

  virtual bool is_open() const = 0;
  /// Of the request that is being answered.
  virtual Framing framing() const = 0;
  virtual void send(std::string_view bytes) = 0;
  /// The whole answer has been given to send().
  virtual void end_answer() = 0;
  /// It must not call HttpCall::on_gone before it returns.
  virtual void close() = 0;
};

/// What becomes of a request other than GET, if its client leaves before it is served.
enum class AbandonedWrite : std::uint8_t { dropped, carried_out };

/// The call frames its answer for the connection, and does not keep that alive.
std::shared_ptr<HttpCall> make_call(std::weak_ptr<HttpConnection> connection, Request request,
                                    AbandonedWrite abandoned);

}  // namespace stalemate::api
