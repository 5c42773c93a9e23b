#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "stalemate/runtime/result.hpp"
#include "stalemate/runtime/task.hpp"

// HTTP as the fronts see it: no sockets, and no Beast.
namespace stalemate::api {

using Fields = std::vector<std::pair<std::string, std::string>>;

struct Request {
  std::string method;
  /// Decoded, and without the query.
  std::string path;
  /// Decoded, and in the order given.
  Fields query;
  /// The names are in lower case.
  Fields headers;
  std::string body;

  bool has(std::string_view parameter) const;
  /// The first of that name; empty if there is none. So is header().
  std::string_view parameter(std::string_view name) const;
  std::string_view header(std::string_view name) const;
  /// The path's parts that are not empty.
  std::vector<std::string_view> segments() const;
};

/// Fills in `path` and `query` from a request line's target.
Status parse_target(std::string_view target, Request& request);

struct Response {
  unsigned status = 200;
  std::string body;
  std::string content_type = "application/json";
  Fields headers;
  /// Set if a real server might have taken the request, and this one lacks what it needs: it says
  /// what that is. It is not sent. It keeps `live` from blaming a program for our refusal.
  std::string unmodelled;
};

/// One request, and the way back to its client. Writing never waits, and does nothing once the
/// client has gone.
class Exchange {
 public:
  virtual ~Exchange() = default;
  virtual const Request& request() const = 0;

  /// Answer with this,
  virtual void respond(Response response) = 0;
  /// or with this and then any number of pieces. The stream ends when the front's task does.
  virtual void begin_stream(Response head) = 0;
  virtual void stream(std::string piece) = 0;
};

/// Translates one HTTP API to calls of the core, which it makes from its own process. It holds no
/// rule and no state of the control plane.
class Front {
 public:
  virtual ~Front() = default;

  /// The task is cancelled if the client goes away. An exception that escapes it becomes a 500.
  virtual Task<> handle(Exchange* exchange) = 0;
};

/// An error in the API's own form, for a request that never reaches its front.
using Refuse = Response (*)(unsigned status, const std::string& reason);

}  // namespace stalemate::api
