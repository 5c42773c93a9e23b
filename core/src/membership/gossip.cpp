#include "stalemate/core/membership/gossip.hpp"

#include "stalemate/records/agent_requests.hpp"

namespace stalemate::core {
namespace {

constexpr Duration detection_spread = 2s;

}  // namespace

Gossip::Gossip(Process& process, Members& members) : process_(process), members_(members) {
  process.accept<Announce>(std::bind_front(&Gossip::serve_member, this));
  process.accept<WatchMembers>(std::bind_front(&Gossip::serve_watcher, this));
  process.serve<ListMembers>([this](const ListMembers&) { return members_; });
  process.serve<ReapMember>(
      [this](const ReapMember& request) { return reap(fold_case(request.name)); });
}

Task<> Gossip::serve_member(Announce announcement, Stream stream) {
  Member& member = announcement.member;
  const std::string name = fold_case(member.name);
  auto& newest = newest_[name];
  if (announcement.serial <= newest) co_return;
  newest = announcement.serial;

  if (member.state == MemberState::alive) {
    update(member);
    static_cast<void>(co_await stream.next());
    co_await process_.sleep(longest_detection -
                            process_.jitter(detection_spread, "detection", name));
    if (newest != announcement.serial) co_return;
    member.state = MemberState::failed;
    update(member);
  } else {
    if (members_.contains(name)) update(member);
    // Tells the agent that its goodbye was heard.
    stream.close({Code::expired, "the member has left"});
  }
  co_await process_.sleep(reap_time);
  if (newest == announcement.serial) static_cast<void>(reap(name));
}

Task<> Gossip::serve_watcher(WatchMembers /*request*/, Stream stream) {
  MemberNews everyone;
  for (const auto& [name, member] : members_) everyone.changed.push_back(member);
  stream.send(box(std::move(everyone)));
  const auto watcher = watchers_.insert(watchers_.end(), &stream);
  static_cast<void>(co_await stream.next());
  watchers_.erase(watcher);
}

Status Gossip::reap(const std::string& name) {
  const Member* member = find_in(members_, name);
  if (member == nullptr) return Error{Code::not_found, "there is no member " + name};
  if (member->state == MemberState::alive) return Error{Code::conflict, name + " is alive"};
  const auto removed = members_.extract(name);
  process_.publish<Member>(&removed.mapped(), nullptr);
  broadcast({.forgotten = {name}});
  return Done{};
}

void Gossip::update(const Member& member) {
  const auto [entry, is_new] = members_.try_emplace(fold_case(member.name));
  const Member before = std::exchange(entry->second, member);
  if (before == member) return;
  process_.publish(is_new ? nullptr : &before, &member);
  broadcast({.changed = {member}});
}

void Gossip::broadcast(MemberNews news) {
  const MessagePtr message = box(std::move(news));
  for (Stream* watcher : watchers_) watcher->send(message);
}

}  // namespace stalemate::core
