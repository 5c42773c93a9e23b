#pragma once

#include <string_view>

#include <yaml.h>

#include "stalemate/sim/plan/input_error.hpp"

namespace stalemate::sim {

/// libyaml's parser, one event at a time, so that a limit can stop it early.
class YamlEvents {
 public:
  /// libyaml decodes the bytes, which must outlive this. Throws InputError.
  explicit YamlEvents(std::string_view bytes);
  YamlEvents(const YamlEvents&) = delete;
  YamlEvents& operator=(const YamlEvents&) = delete;
  ~YamlEvents();

  /// Ends the life of the present event. Throws InputError.
  yaml_event_type_t advance();
  const yaml_event_t& event() const { return event_; }
  Position position() const;
  /// The present event's.
  std::string_view scalar() const;

 private:
  [[noreturn]] void fail() const;

  std::string_view bytes_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
};

}  // namespace stalemate::sim
