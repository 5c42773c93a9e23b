// The runtime's plain types.
#include <array>

#include <gmock/gmock.h>

#include "stalemate/runtime/backoff.hpp"
#include "stalemate/runtime/names.hpp"
#include "support/rig.hpp"

namespace stalemate::test {
namespace {

enum class Colour : std::uint8_t { red, dark_green };
constexpr auto names_of(Colour /*tag*/) {
  return std::to_array<std::string_view>({"red", "dark-green"});
}

TEST(Results, AskingForTheSideThatIsAbsentIsAnAssertionFailure) {
  const Result<int> value = 3;
  const Result<int> failure = Error{Code::conflict, "no"};
  EXPECT_EQ(*value, 3);
  EXPECT_TRUE(failure.failed_with(Code::conflict));
  EXPECT_FALSE(value.failed_with(Code::timeout));
  EXPECT_THROW(std::ignore = *failure, AssertionFailure);
  EXPECT_THROW(value.error(), AssertionFailure);
}

TEST(Results, AHarmlessErrorCountsAsSuccess) {
  const Result<int> missing = Error{Code::not_found};
  EXPECT_TRUE(status_of(missing, Code::not_found));
  EXPECT_TRUE(status_of(missing, Code::conflict).failed_with(Code::not_found));
  EXPECT_TRUE(status_of(missing).failed_with(Code::not_found));
}

TEST(Results, OnlyAnUnknownOutcomeIsIndefinite) {
  EXPECT_FALSE(Error{Code::timeout}.definite());
  EXPECT_FALSE(Error{Code::interrupted}.definite());
  EXPECT_TRUE(Error{Code::unavailable}.definite());
  EXPECT_TRUE(Error{Code::unavailable}.transient());
  EXPECT_FALSE(Error{Code::conflict}.transient());
  EXPECT_EQ(to_text(Code::corrupt), "corrupt");
}

TEST(Messages, ASubjectPointsIntoTheBoxAndNotIntoWhatWasBoxed) {
  const MessagePtr message = box(Say{"short"});
  EXPECT_EQ(message->subject().name.data(), message->as<Say>()->text.data());
  EXPECT_EQ(to_text(message->subject()), "say Text short");
  EXPECT_EQ(message->as<int>(), nullptr);
}

TEST(Messages, TheSubjectHashFollowsTheSubject) {
  EXPECT_EQ(box(Say{"a"})->subject_hash(), box(Say{"a"})->subject_hash());
  EXPECT_NE(box(Say{"a"})->subject_hash(), box(Say{"b"})->subject_hash());
}

TEST(Messages, ASharedReplyIsCopiedAndNotEmptied) {
  const std::string text(100, 'x');
  const MessagePtr shared = box(text);
  EXPECT_EQ(*from_answer<std::string>(shared), text);
  EXPECT_EQ(*shared->as<std::string>(), text);
}

TEST(Backoffs, DoubleUpToTheCapAndStartAfreshAfterALongConnection) {
  Backoff backoff(10s);
  EXPECT_EQ(backoff.next(), 10s);
  EXPECT_EQ(backoff.next(), 20s);
  EXPECT_EQ(backoff.next_after(1s), longest_backoff);
  EXPECT_EQ(backoff.next(), longest_backoff);
  EXPECT_EQ(backoff.next_after(1min), 10s);
}

TEST(NamedEnums, HaveOneSpellingBothWays) {
  EXPECT_EQ(to_text(Colour::dark_green), "dark-green");
  EXPECT_EQ(from_text<Colour>("dark-green"), Colour::dark_green);
  EXPECT_THROW(from_text<Colour>("blue"), AssertionFailure);
}

}  // namespace
}  // namespace stalemate::test
