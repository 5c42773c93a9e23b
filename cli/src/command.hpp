// For command_line.cpp alone: CLI11 is slow to compile.
#pragma once

#include <CLI/CLI.hpp>

#include "commands.hpp"
#include "flag_values.hpp"

namespace stalemate::cli {

/// Declares the flags of one command.
class Command {
 public:
  Command(CLI::App& parent, const std::string& name, const std::string& doc)
      : app_(*parent.add_subcommand(name, doc)) {}

  CLI::App& app() { return app_; }

  void value(const std::string& flag, const std::string& type, const std::string& doc,
             const std::function<void(const std::string&)>& take) {
    const auto naming_the_flag = [flag, take](const std::string& given) {
      try {
        take(given);
      } catch (const sim::InputError& error) {
        throw error.in_file(flag);
      }
    };
    app_.add_option_function<std::string>(flag, naming_the_flag, doc)->type_name(type);
  }
  template <class Number>
  void number(const std::string& flag, Number& target, const std::string& doc, std::uint64_t least,
              std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) {
    value(flag, "N", doc,
          [=, &target](const std::string& given) { target = parse_number(given, least, most); });
  }
  void text(const std::string& flag, const std::string& type, std::string& target,
            const std::string& doc) {
    value(flag, type, doc, [&target](const std::string& given) {
      if (given.empty()) throw sim::InputError("it must not be empty");
      target = given;
    });
  }
  void required_text(const std::string& flag, const std::string& type, std::string& target,
                     const std::string& doc) {
    text(flag, type, target, doc);
    app_.get_option(flag)->required();
  }
  void names(const std::string& flag, std::vector<std::string>& target, const std::string& doc) {
    app_.add_option(flag, target, doc)->type_name("NAME")->allow_extra_args(false)->delimiter(',');
  }
  void flag(const std::string& flag, bool& target, const std::string& doc) {
    app_.add_flag(flag, target, doc);
  }
  Command& runs_plans(Invocation& invocation) {
    value("--hang-limit", "DURATION", "Real time for one run (default: 60s, or 10m with a program)",
          [&](const std::string& given) { invocation.hang_limit = parse_time_limit(given); });
    return *this;
  }
  void json(Invocation& invocation) {
    flag("--json", invocation.json, "Print one JSON object, and nothing else, on standard output");
  }
  template <class Target>
  void operand(const std::string& name, Target& target, const std::string& doc) {
    app_.add_option(name, target, doc)->type_name("")->required();
  }

 private:
  CLI::App& app_;
};

}  // namespace stalemate::cli
