// tests/conformance/ has bodies that real programs wrote. These are the ones that none would.
#include "stalemate/core/manifests/protobuf.hpp"

#include <gmock/gmock.h>

namespace stalemate::core::manifest {
namespace {

using ::testing::HasSubstr;

std::string varint_bytes(std::uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7U) bytes += static_cast<char>(value | 0x80U);
  return bytes += static_cast<char>(value);
}

std::string integer_field(std::uint64_t number, std::int64_t value) {
  return varint_bytes(number << 3U) + varint_bytes(static_cast<std::uint64_t>(value));
}

/// `content` in a field of each of these numbers, the outermost first.
std::string nested_in(const std::vector<std::uint64_t>& numbers, std::string content) {
  for (auto number = numbers.size(); number-- > 0;)
    content.insert(0, varint_bytes(numbers[number] << 3U | 2U) + varint_bytes(content.size()));
  return content;
}

/// The JSON without its type, or the refusal.
std::string decoded_as(const std::string& api_version, const std::string& kind,
                       const std::string& message) try {
  Json json = from_protobuf(std::string("k8s\0", 4) +
                            nested_in({1}, nested_in({1}, api_version) + nested_in({2}, kind)) +
                            nested_in({2}, message));
  json.erase("apiVersion");
  json.erase("kind");
  return dump(json);
} catch (const Rejection& rejection) {
  return rejection.what();
}

TEST(Protobuf, KeepsAZeroOnlyWhereGoHasAPointer) {
  EXPECT_EQ(decoded_as("apps/v1", "Deployment",
                       nested_in({2}, integer_field(1, 0) + integer_field(5, 0))),
            R"({"spec":{"replicas":0}})");
  EXPECT_EQ(decoded_as("batch/v1", "DeleteOptions", integer_field(1, 0)),
            R"({"gracePeriodSeconds":0})");
}

TEST(Protobuf, ReadsNegativeAndPackedNumbersAndSkipsUnknownFields) {
  EXPECT_EQ(decoded_as("autoscaling/v1", "Scale",
                       nested_in({2}, integer_field(1, -1) + nested_in({99}, "later"))),
            R"({"spec":{"replicas":-1}})");
  EXPECT_EQ(
      decoded_as("v1", "Pod", nested_in({2, 14}, integer_field(4, 1) + nested_in({4}, "\2\3"))),
      R"({"spec":{"securityContext":{"supplementalGroups":[1,2,3]}}})");
}

TEST(Protobuf, ReadsBackWhatItWrites) {
  for (
      const char* text : {
          R"({"apiVersion":"v1","kind":"Pod","metadata":{"name":"a","labels":{"k":""},"generation":-2,
               "creationTimestamp":"2026-01-02T03:04:05Z","managedFields":[{"fieldsV1":{"f:spec":{}}}]},
               "spec":{"priority":0,"volumes":[{"name":"v","configMap":{"name":"c","optional":false}}],
               "containers":[{"name":"m","resources":{"limits":{"cpu":"5m"}},
                              "livenessProbe":{"httpGet":{"port":"web"}},"readinessProbe":{"tcpSocket":{"port":80}}}]}})",
          R"({"apiVersion":"apps/v1beta1","kind":"StatefulSet","spec":{"replicas":2}})",
          R"({"apiVersion":"v1","kind":"Secret","data":{"k":"AP8="}})",
          R"({"apiVersion":"v1","kind":"Status","code":410,"reason":"Expired"})",
          R"({"apiVersion":"coordination.k8s.io/v1","kind":"Lease","spec":{"renewTime":"2026-01-02T03:04:05.000678Z"}})",
          R"({"apiVersion":"certificates.k8s.io/v1","kind":"CertificateSigningRequest","spec":{"extra":{"k":["a","b"]}}})"}) {
    EXPECT_EQ(from_protobuf(to_protobuf(Json::parse(text))), Json::parse(text));
  }
}

TEST(Protobuf, FramesAnEventWithItsLength) {
  const Json pod{{"apiVersion", "v1"}, {"kind", "Pod"}};
  const std::string event = nested_in({1}, "ADDED") + nested_in({2, 1}, to_protobuf(pod));
  EXPECT_EQ(to_protobuf_event("ADDED", pod),
            std::string(3, '\0') + static_cast<char>(event.size()) + event);
}

TEST(Protobuf, NamesWhatIsWrongWithABody) {
  EXPECT_THAT(decoded_as("example.com/v1", "Widget", ""), HasSubstr("has no protobuf form"));
  EXPECT_THAT(decoded_as("v1", "Pod", integer_field(1, 1)), HasSubstr("wrong wire type"));
  EXPECT_THAT(decoded_as("v1", "Pod", nested_in({1}, "ab").substr(0, 3)), HasSubstr("cut short"));
  EXPECT_THAT(decoded_as("v1", "Pod", nested_in({1, 8}, integer_field(1, 1LL << 60))),
              HasSubstr("out of range"));
  EXPECT_THAT(decoded_as("apps/v1", "ControllerRevision", nested_in({2, 1}, "{")),
              HasSubstr("must hold JSON"));
}

TEST(Protobuf, RefusesABodyThatNestsTooDeeply) {
  constexpr std::uint64_t not_keyword = 28;
  const std::string schema = nested_in(std::vector(deepest_protobuf, not_keyword), "");
  EXPECT_THAT(decoded_as("apiextensions.k8s.io/v1", "CustomResourceDefinition",
                         nested_in({2, 7, 4, 1}, schema)),
              HasSubstr("nests more than"));
  EXPECT_THAT(
      decoded_as("apps/v1", "ControllerRevision", nested_in({2, 1}, std::string(100'000, '['))),
      HasSubstr("nests more than"));
}

}  // namespace
}  // namespace stalemate::core::manifest
