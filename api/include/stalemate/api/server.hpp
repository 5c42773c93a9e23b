#pragma once

#include <functional>
#include <memory>

#include "stalemate/api/exchange.hpp"
#include "stalemate/runtime/time.hpp"

namespace boost::asio {
class io_context;
}

namespace stalemate::api {

/// An exchange, with what the gateway that hands it to a front needs besides.
class HttpCall : public Exchange {
 public:
  /// Zero until it has been answered.
  virtual unsigned status() const = 0;
  /// As in its Response.
  virtual const std::string& unmodelled() const = 0;
  virtual bool is_gone() const = 0;
  /// Ends its stream, or if it has had no answer, its connection.
  virtual void finish() = 0;
  /// Breaks the connection, unless the answer is whole.
  virtual void abort() = 0;

  /// Called if the client goes away first, and never from inside a function of this class.
  std::function<void()> on_gone;
};

struct ServerOptions {
  /// Zero takes any that is free.
  std::uint16_t port = 0;
  Refuse refuse = nullptr;
  std::size_t largest_body = 0;
  /// How long a client may be silent in the middle of a request, or leave an answer unread.
  Duration stall_timeout = 10s;
  std::function<void(std::shared_ptr<HttpCall>)> on_call;
};

/// HTTP/1.1 on 127.0.0.1. It never waits for one client, so none can hold up another. It
/// refuses requests that a web page has made.
class HttpServer {
 public:
  /// Listens at once. Throws std::system_error.
  HttpServer(boost::asio::io_context& io, ServerOptions options);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  std::uint16_t port() const;
  std::string url() const;

 private:
  class Listener;
  std::shared_ptr<Listener> listener_;
};

}  // namespace stalemate::api
