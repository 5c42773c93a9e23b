#pragma once

#include <memory>
#include <optional>

#include "stalemate/api/exchange.hpp"
#include "stalemate/api/response_writer.hpp"

namespace stalemate::api {

/// Turns a connection's bytes into requests.
class RequestReader {
 public:
  struct Refusal {
    unsigned status = 0;
    std::string reason;
  };
  /// With none of these set, it needs more bytes.
  struct Progress {
    std::optional<Request> request;
    /// Nothing can be read after it.
    std::optional<Refusal> refusal;
    /// The client waits for a 100 before it sends the body.
    bool awaits_continue = false;
  };

  explicit RequestReader(std::size_t largest_body);
  RequestReader(const RequestReader&) = delete;
  RequestReader& operator=(const RequestReader&) = delete;
  ~RequestReader();

  void add(std::string_view bytes) { unread_ += bytes; }
  Progress read();

  std::size_t unread() const { return unread_.size(); }
  bool is_midway() const;
  /// For the answer to the request that was read last.
  Framing framing() const { return framing_; }

 private:
  struct Parser;
  Progress take_request();

  std::size_t largest_body_;
  std::string unread_;
  std::unique_ptr<Parser> parser_;
  Framing framing_;
};

}  // namespace stalemate::api
