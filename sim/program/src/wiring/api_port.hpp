#pragma once

#include <functional>
#include <list>

#include "stalemate/api/server.hpp"
#include "system/launcher.hpp"

namespace stalemate::program {

/// HTTP/1.1 for one of a program's APIs. Unlike api::HttpServer it has no timer and no event loop:
/// it reads and writes only when it is told to, and takes its connections in the order of their
/// coming. So the order of requests depends on nothing but the program.
class ApiPort {
 public:
  using OnCall = std::function<void(std::shared_ptr<api::HttpCall>)>;

  ApiPort(Listener listener, api::Refuse refuse, std::size_t largest_body, OnCall on_call);
  ApiPort(const ApiPort&) = delete;
  ApiPort& operator=(const ApiPort&) = delete;
  ~ApiPort();

  std::string url() const;
  /// Something has been answered or closed since the last exchange().
  bool has_news() const { return has_news_; }

  /// Adds its sockets, for poll().
  void watch(std::vector<pollfd>& inputs) const;
  /// Sends what has been answered, and hands over what has come. Returns whether the program may
  /// now be able to go on.
  bool exchange();
  /// For when the program has been killed.
  void drop_connections();

 private:
  class Connection;

  Listener listener_;
  api::Refuse refuse_;
  std::size_t largest_body_;
  OnCall on_call_;
  std::list<std::shared_ptr<Connection>> connections_;
  bool has_news_ = false;
};

/// The answer of an API that has nothing behind it in this world.
api::Response absent_api(api::Refuse refuse);

}  // namespace stalemate::program
