#include "support/mirror_world.hpp"

#include <set>

namespace stalemate::toy {
namespace {

struct Mirror : sim::Part {
  std::string value;
  std::set<std::string> seen;
  /// Drawn for each write, so it differs between seeds, and with a retry.
  Duration stamp{};
};

class Source {
 public:
  Source(Process& process, Address mirror, bool gives_up) : changed_(process) {
    process.serve<Put>([this](const Put& request) -> Status {
      wanted_ = request.value;
      changed_.notify();
      return Done{};
    });
    process.spawn(run_blocking(process, [this, mirror, gives_up](Blocking& io) {
      for (std::string sent;;) {
        while (sent == wanted_) io.wait(changed_.wait());
        const std::string value = wanted_;
        if (io.call(mirror, Put{value}) || gives_up) {
          sent = value;
        } else {
          sent.clear();
          io.sleep(1s);
        }
      }
    }));
  }

 private:
  std::string wanted_;
  Signal changed_;
};

Task<Status> send_put(sim::Stage& stage, sim::Value args) {
  co_return co_await stage.user().call(stage.address("source"), Put{args["value"].text()});
}

}  // namespace

sim::WorldType make_mirror_world() {
  sim::WorldType world;
  world.build.emplace_back([](const sim::Value&, sim::Stage& stage) { stage.add_part<Mirror>(); });
  world.add_process({"mirror"}, [](Process& process, sim::Stage& stage) {
    process.serve<Put>([&process, &mirror = stage.part<Mirror>()](const Put& request) -> Status {
      mirror.value = *mirror.seen.insert(request.value).first;
      mirror.stamp = process.jitter(1h, "stamp");
      return Done{};
    });
    return nullptr;
  });
  world.add_process({"source", {{"put", "Value", true}}}, [](Process& process, sim::Stage& stage) {
    return std::make_shared<Source>(process, stage.address("mirror"), stage.has_defect("gives-up"));
  });
  world.settles_within(10s);
  const sim::Param value = sim::param::text("value", "A value.");
  world.add_request({"put", "Set the value."}, {sim::Param(value).required().pool({"a", "b"})},
                    send_put);

  using MirrorRows = std::vector<sim::Table::Row>;
  world.tables.push_back({"mirrored",
                          "The mirror's value.",
                          "",
                          {value, sim::param::duration("stamp", "A random mark.")},
                          [](sim::Stage& stage) {
                            const Mirror& mirror = stage.part<Mirror>();
                            return MirrorRows{{mirror.value, mirror.stamp}};
                          }});
  world.tables.push_back({"seen",
                          "Every value that the mirror has had.",
                          "",
                          {value},
                          [](sim::Stage& stage) {
                            MirrorRows rows;
                            for (const std::string& each : stage.part<Mirror>().seen)
                              rows.push_back({each});
                            return rows;
                          },
                          sim::TwinRole::history});
  world.defects.push_back({"gives-up", "The source does not retry."});
  return world;
}

sim::WorldType make_world_with(std::function<void(Blocking&, Address)> body) {
  sim::WorldType world = make_mirror_world();
  world.add_process({"extra", {{"put", "Value", true}}}, [body = std::move(body)](
                                                             Process& process, sim::Stage& stage) {
    process.spawn(run_blocking(
        process, [&body, mirror = stage.address("mirror")](Blocking& io) { body(io, mirror); }));
    return nullptr;
  });
  return world;
}

}  // namespace stalemate::toy
