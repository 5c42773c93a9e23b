// How values pass between the processes of one program: as CBOR. They are never stored, so they
// have no version. Only the harness's own sources include this, since it needs nlohmann-json.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

#include <nlohmann/json.hpp>

#include "stalemate/sim/run.hpp"

/// Lets a struct pass, as a list of its members. Use it in the struct's namespace, with a name for
/// each member in order: one too few does not compile, so a new member cannot be forgotten.
#define STALEMATE_WIRE(Type, ...)                                  \
  inline void to_json(nlohmann::json& wire, const Type& whole) {   \
    const auto& [__VA_ARGS__] = whole;                             \
    ::stalemate::sim::detail::put_members(wire, __VA_ARGS__);      \
  }                                                                \
  inline void from_json(const nlohmann::json& wire, Type& whole) { \
    auto& [__VA_ARGS__] = whole;                                   \
    ::stalemate::sim::detail::get_members(wire, __VA_ARGS__);      \
  }

namespace stalemate::sim {
namespace detail {

template <class... Members>
void put_members(nlohmann::json& wire, const Members&... members) {
  nlohmann::json::array_t list;
  list.reserve(sizeof...(members));
  (list.emplace_back(members), ...);
  wire = std::move(list);
}

template <class... Members>
void get_members(const nlohmann::json& wire, Members&... members) {
  std::size_t index = 0;
  (wire.at(index++).get_to(members), ...);
}

}  // namespace detail

STALEMATE_WIRE(ProgramRun, escapes, refused, notes, did_work, requests, cpu_s)

template <class T>
std::string to_wire(const T& value) {
  std::string bytes;
  nlohmann::json::to_cbor(nlohmann::json(value), bytes);
  return bytes;
}

template <class T>
T from_wire(std::string_view bytes) {
  return nlohmann::json::from_cbor(bytes).get<T>();
}

}  // namespace stalemate::sim

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& wire, const std::optional<T>& value) {
    if (value) wire = *value;
  }
  static void from_json(const json& wire, std::optional<T>& value) {
    if (!wire.is_null()) value = wire.get<T>();
  }
};

template <class Count, class Unit>
struct nlohmann::adl_serializer<std::chrono::duration<Count, Unit>> {
  using Span = std::chrono::duration<Count, Unit>;
  static void to_json(json& wire, Span span) { wire = span.count(); }
  static void from_json(const json& wire, Span& span) { span = Span(wire.get<Count>()); }
};

template <class Clock, class Span>
struct nlohmann::adl_serializer<std::chrono::time_point<Clock, Span>> {
  using Time = std::chrono::time_point<Clock, Span>;
  static void to_json(json& wire, Time time) { wire = time.time_since_epoch(); }
  static void from_json(const json& wire, Time& time) { time = Time(wire.get<Span>()); }
};
