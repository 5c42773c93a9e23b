#include "http/origin_check.hpp"

#include <boost/asio/ip/address.hpp>
#include <boost/beast/core/string.hpp>
#include <fmt/format.h>

namespace stalemate::api {
namespace {

/// Any port will do, since a tunnel may lead here from another.
bool names_loopback(std::string_view authority) {
  const std::size_t before_port = authority.find_last_not_of("0123456789");
  if (before_port != std::string_view::npos && authority[before_port] == ':') {
    authority = authority.substr(0, before_port);
  }
  const std::string host(authority);
  if (boost::beast::iequals(host, "localhost") || boost::beast::iequals(host, "localhost."))
    return true;
  boost::system::error_code error;
  if (host.starts_with('[') && host.ends_with(']')) {
    return boost::asio::ip::make_address_v6(host.substr(1, host.size() - 2), error).is_loopback();
  }
  return boost::asio::ip::make_address_v4(host, error).is_loopback();
}

}  // namespace

Status check_origin_and_host(const Request& request) {
  const std::string own_origin = fmt::format("http://{}", request.header("host"));
  for (const auto& [name, value] : request.headers) {
    if (name == "host" && !names_loopback(value)) {
      return Error{Code::forbidden,
                   fmt::format("the Host \"{}\" is refused: this server has no authentication, "
                               "so it answers only to 127.0.0.1, localhost and [::1]",
                               value)};
    }
    if (name == "origin" && !boost::beast::iequals(value, own_origin)) {
      return Error{Code::forbidden,
                   fmt::format("the Origin \"{}\" is refused: this server has no authentication, "
                               "so it takes no request from a web page",
                               value)};
    }
  }
  return Done{};
}

}  // namespace stalemate::api
