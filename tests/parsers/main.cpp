// fuzz_parser PARSER [LIBFUZZER_ARGUMENT...]
#include <cstdint>
#include <map>

#include <fmt/format.h>

#include "parsers/parsers.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv,
                                   int (*test)(const std::uint8_t* data, std::size_t size));

int main(int argc, char** argv) {
  using namespace stalemate::test;
  static void (*chosen)(std::string_view) = nullptr;
  const std::map<std::string_view, decltype(chosen)> parsers{
      {"scenario", fuzz_scenario}, {"snapshot", fuzz_snapshot}, {"campaign", fuzz_campaign_file},
      {"http", fuzz_http},         {"protobuf", fuzz_protobuf}, {"schema", fuzz_schema},
      {"selector", fuzz_selector}, {"patch", fuzz_patch},       {"manifest", fuzz_manifest}};
  if (argc < 2 || !parsers.contains(argv[1])) {
    fmt::print(
        stderr,
        "error: name a parser: scenario, manifest, snapshot, campaign, http, patch, protobuf, "
        "schema or selector\n");
    return 2;
  }
  chosen = parsers.at(argv[1]);
  argv[1] = argv[0];
  --argc;
  ++argv;
  return LLVMFuzzerRunDriver(&argc, &argv, [](const std::uint8_t* data, std::size_t size) {
    chosen({reinterpret_cast<const char*>(data), size});
    return 0;
  });
}
