// A JSON Schema for scenario files, from the same declarations that the reader checks them by.
#include <limits>

#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"

namespace stalemate::cli {
namespace {

using Schema = nlohmann::ordered_json;

/// It describes the usual spelling, and so an editor may query a quoted number that `run` takes.
class SchemaWriter {
 public:
  explicit SchemaWriter(const sim::WorldType& world) : world_(world) {}

  Schema scenario() const {
    Schema schema{
        {"$schema", "http://json-schema.org/draft-07/schema#"},
        {"title", "Stalemate scenario, version " + std::to_string(sim::scenario_version)}};
    schema.update(of_record(sim::scenario_keys(), {}));
    schema["type"] = "object";
    schema["required"] = {"version", "steps"};
    schema["patternProperties"]["^(x-|[$]schema$)"] = true;
    Schema& keys = schema["properties"];
    const auto retype = [&](const char* key, Schema shape) {
      shape["description"] = keys[key]["description"];
      keys[key] = std::move(shape);
    };
    retype("version", {{"const", sim::scenario_version}});
    retype("seed", {{"type", "integer"}, {"minimum", 0}});
    retype("world", of(world_.setup));
    retype("steps", {{"type", "array"}, {"items", step()}});
    for (const char* key : {"defects", "catches"}) keys[key]["items"] = one_of(world_.defects);
    keys["skip"]["items"] = one_of(world_.invariants);
    return schema;
  }

 private:
  template <class Items>
  static Schema one_of(const Items& items) {
    return items.empty() ? Schema(false) : Schema{{"enum", sim::names_in(items)}};
  }

  Schema step() const {
    Schema verbs = Schema::object();
    Schema bare = Schema::array();
    for (const sim::Verb& verb : world_.verbs) {
      Schema args = of(verb.args);
      if (!args.contains("required") && verb.kind != sim::Verb::Kind::wait)
        bare.push_back(verb.name);
      if (!verb.shorthand.empty()) {
        args = {{"description", verb.doc}, {"anyOf", {args["properties"][verb.shorthand], args}}};
      }
      verbs[verb.name] = std::move(args);
    }
    return {{"anyOf",
             {{{"type", "object"},
               {"minProperties", 1},
               {"maxProperties", 1},
               {"additionalProperties", false},
               {"properties", std::move(verbs)}},
              {{"type", "string"}, {"enum", std::move(bare)}}}}};
  }

  Schema of_record(const std::vector<sim::Param>& fields, const std::string& doc) const {
    Schema schema{
        {"description", doc}, {"additionalProperties", false}, {"properties", Schema::object()}};
    for (const sim::Param& field : fields) {
      schema["properties"][field.name] = of(field);
      if (field.is_required) schema["required"].push_back(field.name);
      if (field.fields_in) add_columns(schema, field.name);
    }
    // A key with nothing after it stands for an empty record.
    schema["type"] = schema.contains("required") ? Schema("object") : Schema{"object", "null"};
    return schema;
  }

  /// The keys of an expectation's `where` are the columns of its `table`.
  void add_columns(Schema& expectation, const std::string& key) const {
    if (!expectation["properties"].contains("table")) return;
    expectation["properties"]["table"].update(one_of(world_.tables));
    for (const sim::Table& table : world_.tables) {
      Schema where = of_record(table.columns, table.doc);
      if (table.select) where["patternProperties"]["[.\\[]"] = true;
      expectation["allOf"].push_back(
          {{"if", {{"properties", {{"table", {{"const", table.name}}}}}, {"required", {"table"}}}},
           {"then", {{"properties", {{key, std::move(where)}}}}}});
    }
  }

  Schema of(const sim::Param& param) const {
    using Type = sim::Value::Type;
    Schema schema{{"description", param.doc}};
    switch (param.type) {
      case Type::none:
        schema["type"] = param.may_be_path ? Schema{"object", "string"} : Schema("object");
        break;
      case Type::integer:
        schema.update({{"type", "integer"}, {"minimum", param.least}});
        if (param.most != std::numeric_limits<std::int64_t>::max()) schema["maximum"] = param.most;
        break;
      case Type::boolean:
        schema["type"] = "boolean";
        break;
      case Type::duration:
        schema.update({{"type", "string"}, {"pattern", "^([0-9]+([.][0-9]+)?(us|ms|s|m|h))+$"}});
        break;
      case Type::list:
        schema.update({{"type", {"array", "null"}}, {"items", of(param.fields.front())}});
        break;
      case Type::record:
        if (!param.is_map && !param.fields_in) return of_record(param.fields, param.doc);
        schema["type"] = {"object", "null"};
        if (param.is_map) schema["additionalProperties"] = of(param.fields.front());
        break;
      default:
        // To us, names such as 1.10 and `no` are text, whatever YAML makes of them.
        schema["type"] = {"string", "number", "boolean"};
    }
    if (!param.choices.empty()) {
      schema["enum"] = param.choices;
    } else if (param.type == Type::text || param.type == Type::duration) {
      for (const sim::Value& value : param.values) schema["examples"].push_back(plain(value));
    }
    if (param.fallback.given() && param.fields.empty()) schema["default"] = plain(param.fallback);
    return schema;
  }

  static Schema plain(const sim::Value& value) {
    if (value.type() == sim::Value::Type::integer) return value.integer();
    if (value.type() == sim::Value::Type::boolean) return value.flag();
    return value.type() == sim::Value::Type::text ? value.text() : sim::to_text(value);
  }

  const sim::WorldType& world_;
};

bool is_our_schema(std::string_view content) {
  constexpr std::size_t opening = 200;
  return content.starts_with('{') &&
         content.substr(0, opening).find(R"("title": "Stalemate scenario, version)") !=
             std::string_view::npos;
}

const fuzz::OutputSort schema_file{"an earlier output of `schema`", is_our_schema};

}  // namespace

int schema_command(const Invocation& invocation, const SchemaFlags& flags) {
  const std::string text = SchemaWriter(invocation.world)
                               .scenario()
                               .dump(1, ' ', false, Schema::error_handler_t::replace) +
                           "\n";
  if (flags.out.empty()) {
    invocation.out << text;
  } else {
    invocation.outputs.write(flags.out, schema_file, text);
  }
  return exit_clean;
}

}  // namespace stalemate::cli
