#pragma once

#include "stalemate/records/agents.hpp"
#include "stalemate/runtime/process.hpp"
#include "stalemate/runtime/signal.hpp"

namespace stalemate::core {

inline constexpr std::string_view member_kind = "Member";
inline constexpr std::string_view gossip_kind = "Gossip";

/// Opens a stream that stands for the member's part in gossip: it is alive while the stream is.
struct Announce {
  /// Its state is `alive`, or `left` for a goodbye.
  Member member;
  /// Orders one agent's announcements, so that a late one cannot undo a newer.
  std::pair<std::uint32_t, std::uint64_t> serial;

  Subject subject() const { return {"announce", gossip_kind, {}, member.name}; }
};

/// Opens a stream of MemberNews. The first has every member.
struct WatchMembers {
  Subject subject() const { return {"watch", member_kind}; }
};

struct MemberNews {
  std::vector<Member> changed;
  /// Folded names.
  std::vector<std::string> forgotten;

  Subject subject() const { return {"news", member_kind}; }
};

/// Forgets a failed or departed member now, as the passing of `reap_time` would.
struct ReapMember {
  using Reply = Done;
  std::string name;

  Subject subject() const { return {"reap", member_kind, {}, name, true}; }
};

/// A model of gossip, not an implementation: one view of the members, which learns of a failure
/// some seconds late and never fails as a whole.
class Gossip {
 public:
  static constexpr Duration longest_detection = 7s;
  static constexpr Duration reap_time = 72h;

  /// `members` outlives this.
  Gossip(Process& process, Members& members);

 private:
  Task<> serve_member(Announce announcement, Stream stream);
  Task<> serve_watcher(WatchMembers request, Stream stream);
  Status reap(const std::string& name);
  void update(const Member& member);
  void broadcast(MemberNews news);

  Process& process_;
  Members& members_;
  std::map<std::string, decltype(Announce::serial)> newest_;
  std::list<Stream*> watchers_;
};

}  // namespace stalemate::core
