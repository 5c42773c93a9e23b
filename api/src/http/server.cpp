#include "stalemate/api/server.hpp"

#include <system_error>

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <fcntl.h>
#include <fmt/format.h>

#include "http/connection.hpp"

namespace stalemate::api {

class HttpServer::Listener : public std::enable_shared_from_this<Listener> {
 public:
  using Tcp = boost::asio::ip::tcp;

  Listener(boost::asio::io_context& io, ServerOptions options)
      : acceptor_(io, {boost::asio::ip::address_v4::loopback(), options.port}),
        pause_(io),
        options_(std::make_shared<const ServerOptions>(std::move(options))) {
    // Asio leaves it open for the programs that we start.
    ::fcntl(acceptor_.native_handle(), F_SETFD, FD_CLOEXEC);
  }

  std::uint16_t port() const { return acceptor_.local_endpoint().port(); }

  void accept() {
    acceptor_.async_accept(
        [weak = weak_from_this()](boost::system::error_code error, Tcp::socket socket) {
          const auto self = weak.lock();
          if (!self) return;
          if (error) {
            self->accept_later();
            return;
          }
          // NOLINTNEXTLINE(bugprone-unused-return-value): the first read fails too.
          socket.set_option(Tcp::no_delay(true), error);
          serve_connection(std::move(socket), self->options_);
          self->accept();
        });
  }

 private:
  /// The usual cause is that no descriptor is free, and trying again at once would spin.
  void accept_later() {
    pause_.expires_after(50ms);
    pause_.async_wait([weak = weak_from_this()](auto /*error*/) {
      if (const auto self = weak.lock()) self->accept();
    });
  }

  Tcp::acceptor acceptor_;
  boost::asio::steady_timer pause_;
  std::shared_ptr<const ServerOptions> options_;
};

HttpServer::HttpServer(boost::asio::io_context& io, ServerOptions options) {
  const std::uint16_t port = options.port;
  try {
    listener_ = std::make_shared<Listener>(io, std::move(options));
  } catch (const boost::system::system_error& failure) {
    throw std::system_error(failure.code().value(), std::generic_category(),
                            fmt::format("cannot listen on 127.0.0.1:{}", port));
  }
  listener_->accept();
}

HttpServer::~HttpServer() = default;

std::uint16_t HttpServer::port() const {
  return listener_->port();
}

std::string HttpServer::url() const {
  return fmt::format("http://127.0.0.1:{}", port());
}

}  // namespace stalemate::api
