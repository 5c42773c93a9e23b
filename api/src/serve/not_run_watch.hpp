#pragma once

#include <deque>
#include <functional>
#include <string>

#include "stalemate/core/objects/informer.hpp"
#include "stalemate/core/objects/not_run.hpp"

namespace stalemate::api {

/// Passes on core::parts_not_run() of each object that is written, whoever writes it.
class NotRunWatch {
 public:
  using Listener = std::function<void(const std::string& sentence)>;

  NotRunWatch(Process& process, Address api_server, const Listener& listener)
      : api_(process, {api_server}) {
    for (const std::string_view kind : core::kinds_with_parts_not_run()) {
      informers_.emplace_back(api_, kind,
                              [listener](const core::Object*, const core::Object* after) {
                                if (after == nullptr) return;
                                for (const std::string& sentence : core::parts_not_run(*after))
                                  listener(sentence);
                              });
    }
  }

 private:
  core::ServerList api_;
  std::deque<core::Informer> informers_;
};

}  // namespace stalemate::api
