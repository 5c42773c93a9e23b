#pragma once

#include <memory>

#include <boost/asio/ip/tcp.hpp>

#include "stalemate/api/server.hpp"

namespace stalemate::api {

/// Serves one client, one request at a time, until either side has had enough. No call is handed
/// over once `options` has expired.
void serve_connection(boost::asio::ip::tcp::socket socket,
                      std::weak_ptr<const ServerOptions> options);

}  // namespace stalemate::api
