#include "help_examples.hpp"

#include <array>
#include <string_view>

#include <fmt/format.h>

namespace stalemate::cli {
namespace {

struct Example {
  std::string_view command;
  std::string_view rest;
  std::string_view purpose;
  bool on_first_page = false;
};

constexpr auto examples = std::to_array<Example>({
    {"list", "verbs", "What a scenario can say", true},
    {"list", "verbs crash", "One verb's keys"},
    {"fuzz", "--time 10s", "Search, and shrink what is found", true},
    {"fuzz", "--install config/crd --samples config/samples -- bin/manager", "Search an operator"},
    {"fuzz", "--runs 5000 --seed 1 --twin", "Also compare with fault-free runs"},
    {"fuzz", "--engine libfuzzer --corpus corpus", "Search by coverage, and keep the plans"},
    {"run", "scenarios", "Run every file below a folder", true},
    {"run", "a.yaml --seeds 200", "Try other timings"},
    {"run", "a.yaml --check-determinism", "Name the first event that differs", true},
    {"run", "a.yaml --replace kubelet -- ./mine {kubernetes}",
     "Put a program on the simulated clock"},
    {"explore", "a.yaml", "Try one fault at each point"},
    {"shrink", "a.yaml --out small.yaml", "Keep only the steps that matter"},
    {"report", "shards --out night --history nights.db", "Merge a night's shards"},
    {"accept", "goes-quiet-3fa9c1d2 --reason known", "Keep a known finding from failing"},
    {"promote", "out/findings/ID.yaml --to scenarios", "Guard against a finding"},
    {"serve", "--kubelet", "Answer consul and kubectl on their usual ports"},
    {"serve", "--install config/crd -- go test ./...", "Run an envtest suite on it"},
    {"live", "a.yaml --replace kubelet -- ./mine {kubernetes}", "Judge a real program"},
    {"schema", "--out scenario.schema.json", "Let an editor complete scenario files"},
    {"minimise", "corpus other-corpus", "Merge the second into the first"},
});

}  // namespace

std::string help_examples(const std::string& program, const std::string& command) {
  std::string text = "Examples:";
  for (const Example& example : examples) {
    if (command.empty() ? !example.on_first_page : example.command != command) continue;
    const std::string words = fmt::format("{}{} {}", example.command == "minimise" ? "corpus " : "",
                                          example.command, example.rest);
    text += fmt::format("\n  {} {:46} # {}", program, words, example.purpose);
  }
  if (!command.empty()) return text;
  return text + "\n\nExit status: 0 tested and held, 1 a finding, 2 bad input, 3 inconclusive.";
}

}  // namespace stalemate::cli
