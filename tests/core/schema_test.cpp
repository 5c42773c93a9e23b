#include "stalemate/core/objects/schema.hpp"

#include <array>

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

TEST(Schemas, CheckPatternsFormatsListTypesAndAlternatives) {
  const std::vector<std::array<const char*, 4>> cases{
      {R"({"type": "string", "pattern": "^a+"})", R"("ab")", R"("ba")", "should match"},
      {R"({"type": "string", "format": "date"})", R"("2020-02-29")", R"("2021-02-29")",
       "of type date"},
      {R"({"type": "array", "items": {"type": "integer"}, "x-kubernetes-list-type": "set"})",
       "[1,2]", "[1,1]", "a[1]: Duplicate"},
      {R"({"type": "integer", "oneOf": [{"minimum": 1}, {"maximum": 2}]})", "3", "2", "oneOf"},
      {R"({"type": "integer", "anyOf": [{"minimum": 3}, {"maximum": 1}]})", "3", "2", "anyOf"},
      {R"({"type": "integer", "not": {"enum": [2]}})", "3", "2", "(not)"}};
  for (const auto& [schema, good, bad, fault] : cases) {
    EXPECT_EQ(conformed(schema, good), std::string(R"({"a":)") + good + "}");
    EXPECT_THAT(conformed(schema, bad), HasSubstr(fault));
  }
}

TEST(Schemas, DoNotCheckAgainWhatAnUpdateLeavesAsItWas) {
  const Schema strict(
      R"({"type": "object", "properties": {"a": {"type": "integer", "maximum": 1}, "b": {"type": "integer"}}})");
  const JsonText before(R"({"a":2})");
  EXPECT_TRUE(strict.conform(JsonText(R"({"a":2,"b":1})"), Schema::Part::whole, &before));
  EXPECT_FALSE(strict.conform(JsonText(R"({"a":3})"), Schema::Part::whole, &before));
}

TEST(Schemas, CannotHavePatternsOfAnySize) {
  std::string alternatives = "{}";
  for (int i = 0; i < 1'100; ++i) alternatives += R"(, {"pattern": "a{1000}"})";
  EXPECT_THAT([&] { conformed(R"({"type": "string", "allOf": [)" + alternatives + "]}", "1"); },
              ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("a million instructions")));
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
