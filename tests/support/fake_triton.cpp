#include "tests/support/fake_triton.h"

#include <httplib.h>

#include <future>

#include "engine/remote/wire.h"
#include "tests/support/fixtures.h"

namespace dragoman::testing {

struct FakeTriton::Server {
    ScratchFolder scratch;
    std::optional<triton::ServedModel> served;
    httplib::Server http;
    int port = 0;
    std::thread thread;
};

std::vector<triton::Answer> answersOf(triton::ServedModel& model, triton::TextRequest request,
                                      const std::stop_token& stop) {
    const auto promise = std::make_shared<std::promise<std::vector<triton::Answer>>>();
    model.start(std::move(request), stop,
                [promise](std::vector<triton::Answer> answers, const std::exception_ptr& failure) {
                    failure ? promise->set_exception(failure) : promise->set_value(std::move(answers));
                });
    return promise->get_future().get();
}

FakeTriton::FakeTriton(const fs::path& model, NamedValues parameters) : server_(std::make_unique<Server>()) {
    fs::create_directories(server_->scratch / "tiny/1");
    copyOf(model, server_->scratch / "tiny/1/model");
    parameters.emplace("cache_folder", (server_->scratch / "cache").string());
    server_->served.emplace(std::make_shared<Engine>(), server_->scratch / "tiny/1", parameters);
    served().addDevice({});
    server_->http.set_keep_alive_timeout(1);
    server_->http.set_tcp_nodelay(true);
    server_->http.new_task_queue = [] { return new httplib::ThreadPool(16); };
    server_->http.Post(
        "/v2/models/tiny/infer", [this](const httplib::Request& request, httplib::Response& response) {
            const Json sent = Json::parse(request.body);
            const std::string call = sent["parameters"][wire::callParameter];
            const std::string message = sent["inputs"][0]["data"][0];
            if (call == "translate") {
                maxInFlight = std::max<int>(maxInFlight, ++inFlight);
                while (isFrozen) std::this_thread::sleep_for(std::chrono::milliseconds(5));
                --inFlight;
                glossariesSent += Json::parse(message).contains("terms") ? 1 : 0;
                if (calls++ >= failsAfter) {
                    response.status = status;
                    return response.set_content(body.empty() ? R"({"error": "out of order"})" : body,
                                                "application/json");
                }
            }
            Json answer;
            try {
                answer["outputs"][0]["data"][0] =
                    answersOf(served(), {{{message}}, {{wire::callParameter, call}}})[0].text;
            } catch (const std::exception& error) {
                response.status = 400;
                answer = {{"error", error.what()}};
            }
            response.set_content(answer.dump(), "application/json");
        });
    server_->port = server_->http.bind_to_any_port("127.0.0.1");
    server_->thread = std::thread([this] { server_->http.listen_after_bind(); });
    eventually([this] { return server_->http.is_running(); });
}

FakeTriton::~FakeTriton() {
    isFrozen = false;
    server_->http.stop();
    server_->thread.join();
}

std::string FakeTriton::host() const {
    return fmt::format("127.0.0.1:{}", server_->port);
}

triton::ServedModel& FakeTriton::served() const {
    return *server_->served;
}

}  // namespace dragoman::testing
