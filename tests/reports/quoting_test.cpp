#include "stalemate/reports/quoting.hpp"

#include <cstdio>

#include <gmock/gmock.h>

namespace stalemate::reports {
namespace {

TEST(Quoting, MarkupKeepsLettersOfAnyScriptAndDisarmsTheRest) {
  EXPECT_EQ(markup("é名😀"), "é名😀");
  EXPECT_EQ(markup("</b>&\"']]>"), "&#60;/b&#62;&#38;&#34;&#39;]]&#62;");
}

TEST(Quoting, MarkupReplacesWhatXmlCannotHold) {
  EXPECT_EQ(markup("a\x01z"), "a\ufffdz");
  EXPECT_EQ(markup("\xe5\x90"), "\ufffd\ufffd") << "cut short";
  EXPECT_EQ(markup("\xc0\xbc"), "\ufffd\ufffd") << "an overlong <";
  EXPECT_EQ(markup("\xed\xa0\x80"), "\ufffd\ufffd\ufffd") << "a surrogate";
}

TEST(Quoting, NothingClosesAMarkdownBlock) {
  EXPECT_EQ(markdown_block("a\n````\n<b>"), "`````\na\n````\n<b>\n`````\n");
}

TEST(Quoting, PrintableTextCannotDriveATerminal) {
  EXPECT_EQ(printable("a\x1b[2J\ré\n"), "a\\x1b[2J\\x0dé\n");
}

TEST(Quoting, AShellReadsACommandLineBackAsItsWords) {
  const std::string line = command_line({"printf", "[%s]", "a\"b'c", "$(echo x)", "é 名", "", "*"});
  std::FILE* shell = ::popen(line.c_str(), "r");
  ASSERT_NE(shell, nullptr);
  std::string output(100, ' ');
  output.resize(std::fread(output.data(), 1, output.size(), shell));
  ::pclose(shell);
  EXPECT_EQ(output, "[a\"b'c][$(echo x)][é 名][][*]");
}

TEST(Quoting, AFileIsNeverReplayedAsAFlag) {
  EXPECT_EQ(replay_command("stalemate", "-x.yaml"), "stalemate run ./-x.yaml");
}

}  // namespace
}  // namespace stalemate::reports
