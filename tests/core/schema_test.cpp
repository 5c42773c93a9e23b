#include "stalemate/core/objects/schema.hpp"

#include <gmock/gmock.h>

namespace stalemate::core {
namespace {

using ::testing::HasSubstr;

/// What becomes of the field `a` under its schema: the document, or the refusal.
std::string conformed(const std::string& schema, const std::string& value) {
  const Result<JsonText> result =
      Schema(R"({"type": "object", "properties": {"a": )" + schema + "}}")
          .conform(JsonText(R"({"a": )" + value + "}"), Schema::Part::whole);
  return result ? std::string(result->text()) : result.error().message;
}

TEST(Schemas, PruneUnknownFieldsAndNullsAndThenFillInDefaults) {
  const std::string item =
      R"({"type": "object", "properties": {"b": {"type": "integer", "default": 1},
                                                              "c": {"type": "string", "nullable": true}}})";
  EXPECT_EQ(conformed(R"({"type": "array", "items": )" + item + "}",
                      R"([{"b": null, "c": null, "d": 1}, {"b": 2}])"),
            R"({"a":[{"b":1,"c":null},{"b":2}]})");
  EXPECT_EQ(conformed(R"({"type": "object", "x-kubernetes-preserve-unknown-fields": true})",
                      R"({"d": {"e": 1}})"),
            R"({"a":{"d":{"e":1}}})");
}

TEST(Schemas, NameTheFieldAndTheRuleThatItBreaks) {
  EXPECT_EQ(conformed(R"({"type": "integer"})", "0.5"),
            "a: Invalid value: 0.5: must be of type integer");
  EXPECT_THAT(conformed(R"({"type": "integer", "format": "int32"})", "2147483648"),
              HasSubstr("should fit the format int32"));
  EXPECT_THAT(conformed(R"({"type": "string", "enum": ["x"]})", R"("z")"),
              HasSubstr(R"(supported values: ["x"])"));
  EXPECT_THAT(conformed(R"({"type": "string", "minLength": 2})", R"("é")"),
              HasSubstr("should have at least 2 characters"));
  EXPECT_THAT(conformed(R"({"x-kubernetes-int-or-string": true})", "true"),
              HasSubstr("integer,string"));
  EXPECT_EQ(conformed(R"({"type": "object", "required": ["b"]})", "{}"), "a.b: Required value");
  EXPECT_THAT(
      conformed(R"({"type": "object", "additionalProperties": {"type": "string"}})", R"({"k": 1})"),
      HasSubstr("a.k: Invalid value"));
}

TEST(Schemas, RefuseAKeywordThatKubernetesRefuses) {
  EXPECT_THAT(
      [] { conformed(R"({"type": "string", "$ref": "x"})", "1"); },
      ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("properties[a].$ref: Forbidden")));
}

TEST(Schemas, CannotGrowAnObjectWithoutBound) {
  std::string schema = R"({"type": "string", "default": ")" + std::string(10'000, 'x') + R"("})";
  for (int depth = 0; depth < 30; ++depth) {
    schema
        .insert(
            0,
            R"({"type": "array", "default": [{}, {}], "items": {"type": "object", "properties": {"a": )")
        .append("}}}");
  }
  EXPECT_THAT(conformed(schema, "null"), HasSubstr("more than 1 MiB"));
}

}  // namespace
}  // namespace stalemate::core
