#include <gmock/gmock.h>

#include "samples/edits.hpp"

namespace stalemate::aimed {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

std::vector<std::string> patches_of(const char* spec, const char* schema_of_spec) {
  const Json sample{
      {"kind", "Widget"}, {"metadata", {{"name", "demo"}}}, {"spec", Json::parse(spec)}};
  std::vector<std::string> patches;
  for (const Edit& edit :
       edits_of(sample, {{"properties", {{"spec", Json::parse(schema_of_spec)}}}})) {
    Json undone = sample;
    undone.merge_patch(edit.patch);
    undone.merge_patch(edit.undo);
    EXPECT_EQ(undone, sample) << edit.patch;
    patches.push_back(edit.patch.at("spec").dump());
  }
  return patches;
}

TEST(SampleEdits, ScaleComesFirstAndKeepsToItsBounds) {
  EXPECT_THAT(
      patches_of(R"({"image": "shop:1.9", "replicas": 2})", R"({"required": ["image", "replicas"],
      "properties": {"image": {"type": "string"}, "replicas": {"type": "integer", "minimum": 1}}})"),
      ElementsAre(R"({"replicas":3})", R"({"replicas":1})", R"({"image":"shop:1.10"})"));
}

TEST(SampleEdits, OptionalFieldsAreSetWithWhatTheyRequireAndUnset) {
  EXPECT_THAT(patches_of(R"({"debug": true})", R"({"properties": {"debug": {"type": "boolean"},
      "tls": {"type": "object", "required": ["mode"], "properties": {
        "mode": {"type": "string", "enum": ["strict"]}, "renew": {"type": "boolean"}}}}})"),
              UnorderedElementsAre(R"({"debug":false})", R"({"debug":null})",
                                   R"({"tls":{"mode":"strict"}})",
                                   R"({"tls":{"mode":"strict","renew":true}})"));
}

TEST(SampleEdits, WhatARuleGuardsOrANameRefersToIsLeftAlone) {
  EXPECT_THAT(
      patches_of(
          R"({"free": true, "host": "a1", "least": 1, "most": 2, "secretName": "s1", "disk": {"gigabytes": 1}})",
          R"json({
      "required": ["free"], "x-kubernetes-validations": [{"rule": "self.least <= self.most"}],
      "properties": {"free": {"type": "boolean"}, "least": {"type": "integer"}, "most": {"type": "integer"},
        "secretName": {"type": "string"},
        "host": {"type": "string", "x-kubernetes-validations": [{"rule": "self == oldSelf"}]},
        "disk": {"type": "object", "properties": {"gigabytes": {"type": "integer", "description": "It is immutable."}}}}})json"),
      ElementsAre(R"({"free":false})"));
}

TEST(SampleEdits, AUnionKeepsItsMember) {
  EXPECT_THAT(patches_of(R"({"type": "S3", "s3": {"parts": 1}})", R"({"properties": {
      "type": {"type": "string", "enum": ["S3", "Disk"]},
      "s3": {"type": "object", "required": ["parts"], "properties": {"parts": {"type": "integer"}}},
      "disk": {"type": "object", "properties": {"sync": {"type": "boolean"}}}}})"),
              ElementsAre(R"({"s3":{"parts":2}})"));
}

TEST(SampleEdits, AWebhookGuardsOnlyTheResourcesThatItNames) {
  const std::vector<Json> installed{
      Json::parse(R"({"kind": "ValidatingWebhookConfiguration", "webhooks": [{"rules": [
      {"apiGroups": ["example.com"], "resources": ["widgets"], "operations": ["CREATE", "UPDATE"]}]}]})")};
  EXPECT_TRUE(has_webhook(installed, "example.com", "widgets"));
  EXPECT_FALSE(has_webhook(installed, "example.com", "gadgets"));
}

}  // namespace
}  // namespace stalemate::aimed
