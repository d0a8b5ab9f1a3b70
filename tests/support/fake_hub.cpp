#include "tests/support/fake_hub.h"

#include <fmt/ranges.h>
#include <httplib.h>
#include <openssl/sha.h>

#include "engine/support/json_file.h"
#include "tests/support/fixtures.h"

namespace dragoman::testing {
namespace {

template <std::size_t Size>
std::string digest(decltype(SHA1) hash, const std::string& bytes) {
    std::array<unsigned char, Size> sum{};
    hash(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), sum.data());
    return fmt::format("{:02x}", fmt::join(sum, ""));
}

Json treeOf(const fs::path& folder) {
    Json tree = Json::array();
    for (const fs::path& file : fs::directory_iterator(folder)) {
        const std::string bytes = contentOf(file);
        const std::string blob = fmt::format("blob {}", bytes.size()) + '\0' + bytes;
        Json entry{{"type", "file"},
                   {"path", file.filename()},
                   {"size", bytes.size()},
                   {"oid", digest<20>(SHA1, blob)}};
        if (file.extension() == ".safetensors")
            entry["lfs"] = {{"size", bytes.size()}, {"oid", digest<32>(SHA256, bytes)}};
        tree.push_back(entry);
    }
    return tree;
}

}  // namespace

struct FakeHub::Server {
    fs::path root;
    httplib::Server http;
    int port = 0;
    std::atomic<Fault> fault = Fault::None;
    int refusals = 0;
    std::string redirection;
    std::mutex mutex;
    std::vector<std::string> requests;
    std::thread thread;

    /// Notes a request, and says whether its model is here.
    bool admit(const httplib::Request& request, httplib::Response& response) {
        const std::lock_guard lock(mutex);
        std::string& line = requests.emplace_back(request.path);
        for (const char* header : {"Authorization", "Range"})
            if (request.has_header(header)) line += " " + request.get_header_value(header);
        if (fault == Fault::IsBusyForAMinute) response.set_header("RateLimit", R"("api";r=0;t=55)");
        if (fault == Fault::IsBusy || fault == Fault::IsBusyForAMinute ||
            (fault == Fault::IsBusyTwice && ++refusals <= 2))
            response.status = 429;
        else if (fault == (request.has_header("Authorization") ? Fault::RefusesTokens : Fault::WantsToken))
            response.status = 401;
        else if (!fs::is_directory(root / request.matches[1].str()))
            response.status = 403;
        return response.status < 400;
    }

    void list(const httplib::Request& request, httplib::Response& response) {
        if (!admit(request, response)) return;
        Json answer =
            request.matches[2] == "tree" ? treeOf(root / request.matches[1].str()) : Json{{"sha", commit}};
        if (answer.is_array() && fault == Fault::HidesChecksums)
            answer[0]["lfs"] = {{"size", 1}, {"oid", std::string(64, '*')}};
        if (answer.is_array() && fault == Fault::ListsInPages) {
            const std::size_t page =
                request.has_param("page") ? std::stoul(request.get_param_value("page")) : 0;
            if (page + 1 < answer.size())
                response.set_header("Link", fmt::format(R"(<http://127.0.0.1:{}{}?page={}>; rel="next")",
                                                        port, request.path, page + 1));
            answer = Json::array({answer[page]});
        }
        response.set_content(fault == Fault::ShowsSignInPage ? "<html>Sign in</html>" : answer.dump(),
                             "application/json");
    }

    void send(const httplib::Request& request, httplib::Response& response) {
        if (!admit(request, response)) return;
        std::string bytes = contentOf(root / request.matches[1].str() / request.matches[2].str());
        const bool isWeights = request.path.ends_with(".safetensors") || request.path.starts_with("/files/");
        if (isWeights && !redirection.empty()) return response.set_redirect(redirection + request.path);
        const Fault now = isWeights ? fault.load() : Fault::None;
        if (now == Fault::IgnoresRange) const_cast<httplib::Request&>(request).ranges.clear();
        if (now == Fault::CorruptsWeights) bytes.back() ^= 1;
        const std::size_t end =
            now == Fault::DropsHalfway || now == Fault::StallsHalfway ? bytes.size() / 2 : bytes.size();
        response.set_content_provider(
            bytes.size(), "application/octet-stream",
            [this, bytes, end](std::size_t at, std::size_t, httplib::DataSink& sink) {
                while (at >= end && fault == Fault::StallsHalfway)
                    std::this_thread::sleep_for(std::chrono::milliseconds(5));
                return at < end && sink.write(&bytes[at], end - at);
            });
    }
};

FakeHub::FakeHub(const fs::path& root) : server_(std::make_unique<Server>()) {
    // A proxy could not reach this machine's loopback address.
    setenv("no_proxy", "127.0.0.1", 1);
    Server& server = *server_;
    server.root = root;
    server.http.Get("/api/models/(.+)/(revision|tree)/.+", std::bind_front(&Server::list, &server));
    server.http.Get(fmt::format("/(.+)/resolve/{}/(.+)", commit), std::bind_front(&Server::send, &server));
    server.http.Get("/files/(.+)/([^/]+)", std::bind_front(&Server::send, &server));
    server.port = server.http.bind_to_any_port("127.0.0.1");
    if (server.port <= 0) throw Error("cannot listen on the loopback address");
    server.thread = std::thread([&server] { server.http.listen_after_bind(); });
    while (!server.http.is_running()) std::this_thread::yield();
}

FakeHub::~FakeHub() {
    stop();
}

void FakeHub::stop() {
    server_->fault = Fault::None;
    server_->http.stop();
    if (server_->thread.joinable()) server_->thread.join();
}

HubOptions FakeHub::options() const {
    return {.endpoint = fmt::format("http://127.0.0.1:{}", server_->port),
            .cache = server_->root / "hub-cache",
            .firstRetryDelay = std::chrono::milliseconds(1)};
}

void FakeHub::setFault(Fault fault) {
    server_->fault = fault;
}

void FakeHub::redirectTo(const FakeHub& other) {
    server_->redirection = other.options().endpoint;
}

std::vector<std::string> FakeHub::requests() const {
    const std::lock_guard lock(server_->mutex);
    return server_->requests;
}

}  // namespace dragoman::testing
