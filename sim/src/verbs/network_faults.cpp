// Faults of a process's links, which hit whatever travels there.
#include "stalemate/sim/call_filter.hpp"
#include "stalemate/sim/fault.hpp"
#include "stalemate/sim/plan/input_error.hpp"
#include "stalemate/sim/stage.hpp"
#include "verbs/builtin.hpp"

namespace stalemate::sim {
namespace {

class LinkFault : public Fault {
 public:
  LinkFault(Stage& stage, const Value& args, std::string_view site)
      : simulation_(stage.simulation()),
        site_(hash_text(site)),
        process_(process_in(stage, args)),
        peer_(process_in(stage, args, "peer")),
        percent_(args["percent"].given() ? args["percent"].integer() : 100) {}

  /// A server is not blocked by losing a client, so only callers and watchers are hindered.
  std::vector<Hindrance> hindrances() const override {
    std::vector<Hindrance> hindered;
    for (const Address caller : callers_hit_) {
      if (caller != user_address)
        hindered.push_back({.process = caller, .only_slows = only_slows()});
    }
    return hindered;
  }

 protected:
  virtual bool only_slows() const { return false; }
  void strike_at(Address caller) {
    callers_hit_.insert(caller);
    strike();
  }
  virtual bool leaves(Address from, Address to) const {
    return from != to && (process_ == Address::nobody || from == process_) &&
           (peer_ == Address::nobody || to == peer_);
  }
  bool crosses(Address one, Address other) const {
    return leaves(one, other) || leaves(other, one);
  }

  std::uint64_t draw(const Transit& transit) {
    const std::uint64_t link =
        mix(simulation_.host(transit.from).name_hash(), simulation_.host(transit.to).name_hash());
    return simulation_.draws().next(mix(mix(site_, link), transit.request.subject_hash()));
  }

  /// Decides whether this message is hit, and counts it if so.
  bool hits(const Transit& transit) {
    if (!crosses(transit.from, transit.to)) return false;
    if (static_cast<std::int64_t>(draw(transit) % 100) >= percent_) return false;
    strike_at(transit.caller());
    return true;
  }

  Network& network() { return simulation_.network(); }

 private:
  Simulation& simulation_;
  std::uint64_t site_;
  Address process_;
  Address peer_;
  std::int64_t percent_;
  std::set<Address> callers_hit_;
};

class Delay : public LinkFault {
 public:
  Delay(Stage& stage, const Value& args)
      : LinkFault(stage, args, "delay"), by_(args["by"].duration()) {}
  void intercept(Transit& transit) override {
    if (by_ > 0s && hits(transit)) transit.delay += by_;
  }

 private:
  bool only_slows() const override { return by_ <= longest_harmless_delay; }

  Duration by_;
};

class Reorder : public LinkFault {
 public:
  Reorder(Stage& stage, const Value& args)
      : LinkFault(stage, args, "reorder"), within_(args["within"].duration()) {}
  void intercept(Transit& transit) override {
    if (within_ > 0s && hits(transit))
      transit.delay += duration_between(draw(transit), 0s, within_);
  }

 private:
  bool only_slows() const override { return within_ <= longest_harmless_delay; }

  Duration within_;
};

class Lose : public LinkFault {
 public:
  Lose(Stage& stage, const Value& args) : LinkFault(stage, args, "lose") {}
  void intercept(Transit& transit) override {
    if (hits(transit)) transit.drop = true;
  }
};

class Duplicate : public LinkFault {
 public:
  Duplicate(Stage& stage, const Value& args)
      : LinkFault(stage, args, "duplicate"), within_(args["within"].duration()) {}
  void intercept(Transit& transit) override {
    if (transit.leg != Transit::Leg::request || !hits(transit)) return;
    transit.duplicate_after = 1us + duration_between(draw(transit), 0s, within_);
  }

 private:
  bool only_slows() const override { return true; }

  Duration within_;
};

std::vector<std::string> names_on_side(const Value& args, std::string_view first,
                                       std::string_view others) {
  std::vector<std::string> names;
  if (args[first].given()) names.push_back(args[first].text());
  for (const Field& item : args[others].fields()) names.push_back(item.value.text());
  return names;
}

std::set<Address> addresses_of(const std::vector<std::string>& names, const Layout& layout,
                               std::string_view cluster) {
  std::set<Address> addresses;
  for (const std::string& name : names) {
    if (const auto found = layout.find_process(name, cluster)) addresses.insert(*found);
  }
  return addresses;
}

void check_sides(const Value& args, const Context& context) {
  if (!args["group"].given() && !args["from-group"].given()) return;
  const std::string_view cluster = context.inside(args).cluster();
  const std::set<Address> near =
      addresses_of(names_on_side(args, "process", "group"), context.layout, cluster);
  for (const std::string& name : names_on_side(args, "from", "from-group")) {
    if (!near.contains(context.layout.find_process(name, cluster).value_or(Address::nobody)))
      continue;
    throw InputError("'" + name + "' is on both sides of the partition", args.position());
  }
}

/// A stream needs both ways, so even a one-way partition breaks it.
class Partition : public LinkFault {
 public:
  Partition(Stage& stage, const Value& args)
      : LinkFault(stage, args, "partition"),
        near_(addresses_of(names_on_side(args, "process", "group"), stage.layout(),
                           args["cluster"].text())),
        far_(addresses_of(names_on_side(args, "from", "from-group"), stage.layout(),
                          args["cluster"].text())),
        one_way_(args["one-way"].flag()) {}

  void begin() override {
    std::set<Address> openers;
    const auto cut = [&](Address opener, Address acceptor, const Message&) {
      if (!crosses(opener, acceptor)) return false;
      openers.insert(opener);
      return true;
    };
    network().break_streams(cut, Network::Notice::by_timeout);
    for (const Address opener : openers) strike_at(opener);
  }
  void intercept(Transit& transit) override {
    const bool both_ways = !one_way_ || transit.on_stream();
    if (both_ways ? !crosses(transit.from, transit.to) : !leaves(transit.from, transit.to)) return;
    transit.drop = true;
    strike_at(transit.caller());
  }

 private:
  bool leaves(Address from, Address to) const override {
    return near_.contains(from) && !near_.contains(to) && (far_.empty() || far_.contains(to));
  }

  std::set<Address> near_;
  /// Empty stands for all the others.
  std::set<Address> far_;
  bool one_way_;
};

class BreakStreams : public LinkFault {
 public:
  BreakStreams(Stage& stage, const Value& args)
      : LinkFault(stage, args, "break-streams"), kind_(args["kind"].text()) {}

  void begin() override {
    const auto cut = [this](Address one, Address other, const Message& opening) {
      return crosses(one, other) && (kind_.empty() || opening.subject().kind == kind_);
    };
    if (network().break_streams(cut, Network::Notice::at_once) > 0) strike();
  }

 private:
  std::string kind_;
};

std::vector<Param> link_params(std::vector<Param> own) {
  own.insert(own.begin(),
             {cluster_of_process_param(),
              caller_param("process", "Only this process's links, or the user's; otherwise all."),
              peer_param("peer", "Only the link to this process.").drawn(Drawn::rarely)});
  return own;
}

Param percent_param(int usual) {
  return param::integer("percent", "The share of messages that it hits.")
      .between(1, 100)
      .by_default(usual)
      .pool({100, 30, 10});
}

}  // namespace

void declare_network_faults(WorldType& world) {
  const Param within =
      param::duration("within", "The longest extra time.").by_default(1s).pool({1s, 20ms, 8s});
  world.add_fault(
      {"delay", "Slow down messages."},
      link_params({param::duration("by", "The extra time.").required().pool({1s, 50ms, 7s}),
                   percent_param(100)}),
      make_fault<Delay>);
  world.add_fault({"reorder", "Delay each message by a different time. Streams keep their order."},
                  link_params({within}), make_fault<Reorder>);
  world.add_fault({"lose", "Lose messages. A stream that would lose one breaks."},
                  link_params({percent_param(30)}), make_fault<Lose>);
  world.add_fault({"duplicate", "Deliver requests a second time, later."},
                  link_params({within, percent_param(100)}), make_fault<Duplicate>);

  const Param cluster = cluster_of_process_param();
  const auto group = [](std::string name, std::string doc) {
    return param::list(std::move(name), std::move(doc), peer_param("process", "A process."))
        .pool({1, 2})
        .drawn(Drawn::rarely);
  };
  world
      .add_fault({"partition", "Cut a process or a group off from another, or from all."},
                 {cluster, caller_param("process", "The process to cut off, or user.").required(),
                  group("group", "Further processes on its side, which it can still reach."),
                  peer_param("from", "The other side; otherwise everyone."),
                  group("from-group", "Further processes on the other side."),
                  param::flag("one-way", "It still hears, but is not heard.")},
                 make_fault<Partition>)
      .args.check = check_sides;
  world.add_instant_fault(
      {"break-streams", "Reset a process's streams once. What was on its way is lost."},
      {cluster, process_param("process", "Either end.").required(),
       stream_kind_param("Only streams of this kind.")},
      make_fault<BreakStreams>);
}

}  // namespace stalemate::sim
