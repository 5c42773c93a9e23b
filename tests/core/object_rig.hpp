#pragma once

#include "stalemate/core/log/log_service.hpp"
#include "stalemate/core/objects/api_server.hpp"
#include "stalemate/core/statefulsets/kinds.hpp"
#include "support/rig.hpp"

namespace stalemate::core {

/// An API server over its log, with the namespace "default" and no controllers.
class ObjectRig : public test::Rig {
 public:
  ObjectRig() {
    log_host_.set_boot(
        [this](Process& process) { return std::make_shared<LogService>(process, store_, 0); });
    log_host_.restart();
    server_host.set_boot([log = log_host_.address()](Process& process) {
      std::vector<Kind> kinds = basic_kinds();
      for (const Kind& kind : stateful_set_kinds()) kinds.push_back(kind);
      return std::make_shared<ApiServer>(process, log, std::move(kinds));
    });
    restart_server();
    STALEMATE_ASSERT(ask(CreateObject{{.key = {namespace_kind, {"", "default"}}}}));
  }
  ~ObjectRig() { simulation.destroy_processes(); }

  void restart_server() {
    server_host.crash();
    server_host.restart();
    run_for(1s);
  }

  static Object config_map(std::string name, std::vector<std::string> finalizers = {}) {
    return {.key = {config_map_kind, {"default", std::move(name)}},
            .finalizers = std::move(finalizers)};
  }
  Object create(Object object) { return **ask(CreateObject{std::move(object)}); }
  Object get(const Object& object) { return **ask(GetObject{object.key}); }
  bool exists(const Object& object) { return store_.tables().find(object.key) != nullptr; }
  Object label(const Object& object, const std::string& value) {
    return **ask(PatchObject{object.key, {}, [value](Object& it) { it.labels["tag"] = value; }});
  }

 private:
  ObjectStore store_;
  sim::Host& log_host_ = simulation.add_host("log");
};

}  // namespace stalemate::core
