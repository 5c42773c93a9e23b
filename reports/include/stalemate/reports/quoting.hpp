#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

/// Users' text stays text wherever it goes.
namespace stalemate::reports {

/// For content and attributes, in XML and HTML. What XML cannot hold becomes U+FFFD.
std::string markup(std::string_view text);

/// For one line or one table cell of Markdown.
std::string markdown(std::string_view text);
/// A fenced block that nothing in `text` can close.
std::string markdown_block(std::string_view text);

/// Control characters other than newline and tab are spelt out, so that they cannot drive a
/// terminal.
std::string printable(std::string_view text);

/// A line for a POSIX shell.
std::string command_line(const std::vector<std::string>& words);

std::string replay_command(const std::string& program, const std::filesystem::path& file,
                           const std::vector<std::string>& flags = {},
                           const std::string& command = "run");

/// "1 run", "2 runs".
std::string counted(std::uint64_t number, std::string_view noun);

}  // namespace stalemate::reports
