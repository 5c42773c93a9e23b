#include "stalemate/sim/runner/wire.hpp"

namespace stalemate::sim {

void get_from(WireReader& wire, Value& value) {
  const auto type = wire.next<Value::Type>();
  switch (type) {
    case Value::Type::none:
      break;
    case Value::Type::text:
      value = wire.next<std::string>();
      break;
    case Value::Type::integer:
      value = wire.next<std::int64_t>();
      break;
    case Value::Type::boolean:
      value = wire.next<bool>();
      break;
    case Value::Type::duration:
      value = wire.next<Duration>();
      break;
    case Value::Type::real:
      value = Value::real(wire.next<double>());
      break;
    case Value::Type::list:
    case Value::Type::record:
      value = type == Value::Type::list ? Value::list() : Value::record();
      value.fields().resize(wire.next<std::size_t>());
      for (Field& field : value.fields()) {
        wire.get(field.key);
        wire.get(field.value);
      }
  }
}

}  // namespace stalemate::sim
