#include "stalemate/api/request_reader.hpp"

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <fmt/format.h>

#include "http/origin_check.hpp"

namespace stalemate::api {
namespace {

namespace http = boost::beast::http;

constexpr std::uint32_t largest_header = 64 << 10;

std::string lower_case(std::string text) {
  for (char& letter : text)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

}  // namespace

struct RequestReader::Parser : http::request_parser<http::string_body> {};

RequestReader::RequestReader(std::size_t largest_body) : largest_body_(largest_body) {}

RequestReader::~RequestReader() = default;

bool RequestReader::is_midway() const {
  return parser_ || !unread_.empty();
}

RequestReader::Progress RequestReader::read() {
  if (!parser_) {
    unread_.erase(0, unread_.find_first_not_of("\r\n"));
    if (unread_.empty()) return {};
    parser_ = std::make_unique<Parser>();
    parser_->header_limit(largest_header);
    parser_->body_limit(largest_body_);
  }
  const bool had_header = parser_->is_header_done();
  boost::system::error_code error;
  std::size_t used = 0;
  while (!error && !parser_->is_done() && used < unread_.size()) {
    used += parser_->put(boost::asio::buffer(unread_) + used, error);
  }
  unread_.erase(0, used);

  if (error == http::error::body_limit) {
    return {.refusal = {{413, fmt::format("the body is larger than {} bytes", largest_body_)}}};
  }
  // Beast itself sets no limit on the lines around a chunk.
  if (error == http::error::header_limit ||
      (error == http::error::need_more && unread_.size() > largest_header)) {
    return {.refusal = {{431, fmt::format("the header is larger than {} bytes", largest_header)}}};
  }
  if (error && error != http::error::need_more) {
    return {.refusal = {{400, "this is not plain HTTP/1: " + error.message()}}};
  }
  if (parser_->is_done()) return take_request();
  return {.awaits_continue =
              !had_header && parser_->is_header_done() &&
              boost::beast::iequals(parser_->get()[http::field::expect], "100-continue")};
}

RequestReader::Progress RequestReader::take_request() {
  http::request<http::string_body> message = std::exchange(parser_, nullptr)->release();
  const bool is_http_1_1 = message.version() >= 11;
  framing_ = {.keeps_alive = is_http_1_1 && message.keep_alive(), .takes_chunks = is_http_1_1};

  Request request{.method = std::string(message.method_string()),
                  .body = std::move(message.body())};
  for (const auto& field : message) {
    request.headers.emplace_back(lower_case(std::string(field.name_string())),
                                 std::string(field.value()));
  }
  if (const Status parsed = parse_target(std::string(message.target()), request); !parsed) {
    return {.refusal = {{400, parsed.error().message}}};
  }
  if (const Status local = check_origin_and_host(request); !local) {
    return {.refusal = {{403, local.error().message}}};
  }
  return {.request = std::move(request)};
}

}  // namespace stalemate::api
