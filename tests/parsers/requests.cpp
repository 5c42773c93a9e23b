#include <deque>

#include "kubernetes/refusal.hpp"
#include "kubernetes/selector.hpp"
#include "parsers/parsers.hpp"
#include "stalemate/api/consul.hpp"
#include "stalemate/api/kubernetes.hpp"
#include "stalemate/api/request_reader.hpp"

namespace stalemate::test {
namespace {

using namespace api;
using live::RealRuntime;

std::string_view take_until(char separator, std::string_view& text) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), taken.size() + 1));
  return taken;
}

/// Stops the runtime at the first sign of an answer.
struct StoppingExchange : Exchange {
  StoppingExchange(RealRuntime& host, Request asked) : runtime(host), sent(std::move(asked)) {}
  const Request& request() const override { return sent; }
  void respond(Response /*response*/) override { runtime.stop(); }
  void begin_stream(Response /*head*/) override { runtime.stop(); }
  void stream(std::string /*piece*/) override {}

  RealRuntime& runtime;
  Request sent;
};

/// `serve` without its sockets, so that an exception which would become a 500 comes out.
class BareServe {
 public:
  ~BareServe() { runtime_.crash(address_); }

  void ask(Request request) {
    Process& process = *runtime_.process(address_);
    Front& front = request.path.starts_with("/v1") ? consul(process) : kubernetes(process);
    process.spawn(front.handle(&exchanges_.emplace_back(runtime_, std::move(request))));
    process.run_ready();
    runtime_.run(50ms);
  }

 private:
  Address start_process() {
    const Address address = runtime_.add_process("fronts");
    runtime_.start(address, [](Process&) { return nullptr; });
    return address;
  }
  Front& consul(Process& process) {
    if (!consul_) consul_ = make_consul_front(process, add_consul_cluster(runtime_));
    return *consul_;
  }
  Front& kubernetes(Process& process) {
    if (!kubernetes_) {
      kubernetes_ = make_kubernetes_front(process, {add_kubernetes_cluster(runtime_, {})});
    }
    return *kubernetes_;
  }

  RealRuntime runtime_;
  Address address_ = start_process();
  std::unique_ptr<Front> consul_;
  std::unique_ptr<Front> kubernetes_;
  std::deque<StoppingExchange> exchanges_;
};

void read_as_connection(std::string_view bytes) {
  RequestReader reader(1024);
  for (const std::string_view half :
       {bytes.substr(0, bytes.size() / 2), bytes.substr(bytes.size() / 2)}) {
    reader.add(half);
    RequestReader::Progress progress = reader.read();
    while (progress.request || progress.awaits_continue) progress = reader.read();
    if (progress.refusal) return;
  }
}

}  // namespace

void fuzz_http(std::string_view bytes) {
  read_as_connection(bytes);
  constexpr int most_requests = 8;
  BareServe serve;
  for (int count = 0; count < most_requests && !bytes.empty(); ++count) {
    std::string_view line = take_until('\n', bytes);
    Request request{.method = std::string(take_until(' ', line))};
    if (!parse_target(take_until(' ', line), request)) continue;
    request.headers.emplace_back(request.method == "GET" ? "accept" : "content-type",
                                 take_until(' ', line));
    request.body = line;
    serve.ask(std::move(request));
  }
}

void fuzz_selector(std::string_view bytes) {
  const std::string_view labels = take_until('\n', bytes);
  const core::KindRegistry kinds;
  try {
    kubernetes::Selector(labels, bytes, {kinds, kinds.find("Event"), "v1"})
        .matches({.key = {"Event", {"default", "web-0"}}, .labels = {{"app", "web"}}});
  } catch (const kubernetes::Refusal& refusal) {
    STALEMATE_ASSERT(refusal.status == 400);
  }
}

}  // namespace stalemate::test
