#pragma once

#include <map>
#include <set>
#include <string>

#include "stalemate/api/exchange.hpp"

namespace stalemate::program {

/// Kubernetes Events are sent on a best-effort basis, and no controller waits for one.
bool writes_event(const api::Request& request);

/// The requests that our APIs refused as not modelled, and how much the program needed each. That
/// can only be judged from what it did next.
class UnmodelledAnswers {
 public:
  enum class Need : std::uint8_t {
    /// An Event, a request that it made again in a form that is modelled, or a question about the
    /// server itself after which it went on with its work.
    none,
    /// A read that it gave up on. That may be why some of its work was left undone.
    possible,
    /// A write, or a read that it kept trying. Part of the program did not run.
    certain,
  };

  /// Call it for every answer, in order. `unmodelled` is as in api::Response.
  void record(const api::Request& request, unsigned status, const std::string& unmodelled);

  /// Names the requests with at least this need, each with its reason. Empty if there are none.
  std::string describe(Need least) const;
  /// The method and path of each refused question about the server, such as for an API group.
  std::set<std::string> questions() const;

 private:
  struct Refused {
    /// The request's method and path.
    std::string target;
    std::string reason;
    Need need = Need::none;
    int tries = 0;
    /// Another form of the same request would do as well.
    bool can_fall_back = false;
    bool is_about_server = false;
  };

  /// By method, path and selectors.
  std::map<std::string, Refused> refused_;
};

}  // namespace stalemate::program
