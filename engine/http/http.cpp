#include "engine/http/http.h"

#include <curl/curl.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <span>

#include "engine/support/folders.h"
#include "platform/shared_library.h"

namespace dragoman {
namespace {

constexpr std::size_t maxExplanationBytes = 600;

/// Loaded by the first request: with the libraries that it needs, it would add 4 ms and 4 MB to each start.
class Curl {
    SharedLibrary library_{"libcurl.so.4"};

    template <class Function>
    Function* find(const char* name) const {
        if (auto* function = library_.find<Function>(name)) return function;
        throw Error("the network needs the libcurl library: {}", SharedLibrary::lastError());
    }

public:
    static const Curl& instance() {
        static const Curl curl;
        return curl;
    }

    decltype(&curl_easy_init) open = find<decltype(curl_easy_init)>("curl_easy_init");
    decltype(&curl_easy_cleanup) close = find<decltype(curl_easy_cleanup)>("curl_easy_cleanup");
    decltype(&curl_easy_setopt) set = find<decltype(curl_easy_setopt)>("curl_easy_setopt");
    decltype(&curl_easy_getinfo) get = find<decltype(curl_easy_getinfo)>("curl_easy_getinfo");
    decltype(&curl_easy_header) header = find<decltype(curl_easy_header)>("curl_easy_header");
    decltype(&curl_easy_strerror) explain = find<decltype(curl_easy_strerror)>("curl_easy_strerror");
    decltype(&curl_multi_init) openPool = find<decltype(curl_multi_init)>("curl_multi_init");
    decltype(&curl_multi_cleanup) closePool = find<decltype(curl_multi_cleanup)>("curl_multi_cleanup");
    decltype(&curl_multi_add_handle) add = find<decltype(curl_multi_add_handle)>("curl_multi_add_handle");
    decltype(&curl_multi_remove_handle) remove =
        find<decltype(curl_multi_remove_handle)>("curl_multi_remove_handle");
    decltype(&curl_multi_perform) perform = find<decltype(curl_multi_perform)>("curl_multi_perform");
    decltype(&curl_multi_poll) poll = find<decltype(curl_multi_poll)>("curl_multi_poll");
    decltype(&curl_multi_wakeup) wake = find<decltype(curl_multi_wakeup)>("curl_multi_wakeup");
    decltype(&curl_multi_info_read) outcome = find<decltype(curl_multi_info_read)>("curl_multi_info_read");
    decltype(&curl_slist_append) append = find<decltype(curl_slist_append)>("curl_slist_append");
    decltype(&curl_slist_free_all) freeList = find<decltype(curl_slist_free_all)>("curl_slist_free_all");
};

struct Transfer {
    const HttpRequest& request;
    const Curl& curl = Curl::instance();
    std::unique_ptr<CURL, void (*)(CURL*)> handle{curl.open(), curl.close};
    std::string explanation;
    std::exception_ptr failure;
    std::array<char, CURL_ERROR_SIZE> detail{};

    template <class Value>
    Value get(CURLINFO what, Value ifUnknown) const {
        curl.get(handle.get(), what, &ifUnknown);
        return ifUnknown;
    }

    /// Of the last answer. Blank if it has none.
    std::string header(const char* name) const {
        curl_header* found = nullptr;
        return curl.header(handle.get(), name, 0, CURLH_HEADER, -1, &found) == CURLHE_OK ? found->value : "";
    }

    int status() const { return static_cast<int>(get<long>(CURLINFO_RESPONSE_CODE, 0)); }

    template <class Value>
    void set(CURLoption option, Value value) {
        curl.set(handle.get(), option, value);
    }
};

std::size_t receive(char* data, std::size_t /*one*/, std::size_t count, void* context) {
    auto& transfer = *static_cast<Transfer*>(context);
    try {
        if (const int status = transfer.status(); status == 200 || status == 206) {
            const auto length = transfer.get<curl_off_t>(CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, -1);
            transfer.request.onBody({status, length, {data, count}});
            return count;
        }
        for (const char each :
             std::span(data, std::min(count, maxExplanationBytes - transfer.explanation.size())))
            transfer.explanation += each >= ' ' && each <= '~' ? each : ' ';
        return count;
    } catch (...) {
        transfer.failure = std::current_exception();
        return 0;
    }
}

std::shared_ptr<void> openConnections() {
    std::shared_ptr<void> pool(Curl::instance().openPool(), Curl::instance().closePool);
    if (!pool) throw NetworkError("libcurl cannot start");
    return pool;
}

void prepare(Transfer& transfer) {
    const HttpRequest& request = transfer.request;
    if (!transfer.handle) throw NetworkError("libcurl cannot start");
    transfer.set(CURLOPT_ERRORBUFFER, transfer.detail.data());
    transfer.set(CURLOPT_URL, request.url.c_str());
    transfer.set(CURLOPT_PROTOCOLS_STR, "http,https");
    transfer.set(CURLOPT_USERAGENT, "dragoman/" DRAGOMAN_VERSION);
    transfer.set(CURLOPT_NOSIGNAL, 1L);
    transfer.set(CURLOPT_WRITEFUNCTION, receive);
    transfer.set(CURLOPT_WRITEDATA, &transfer);
    if (const auto bundle = environment({"CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"});
        !bundle.empty())
        transfer.set(CURLOPT_CAINFO, bundle.c_str());
    if (request.firstByte > 0) transfer.set(CURLOPT_RANGE, fmt::format("{}-", request.firstByte).c_str());
    if (!request.token.empty()) {
        transfer.set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        transfer.set(CURLOPT_XOAUTH2_BEARER, request.token.c_str());
    }
}

HttpResponse perform(Transfer& transfer, CURLM* pool) {
    constexpr int pollMilliseconds = 1000;
    const Curl& curl = transfer.curl;
    const std::stop_callback waker(transfer.request.stop, [&] { curl.wake(pool); });
    int running = 0;
    CURLMcode state = curl.add(pool, transfer.handle.get());
    while (state == CURLM_OK && !transfer.request.stop.stop_requested() &&
           (state = curl.perform(pool, &running)) == CURLM_OK && running > 0)
        state = curl.poll(pool, nullptr, 0, pollMilliseconds, nullptr);
    const CURLMsg* outcome = curl.outcome(pool, &running);
    const CURLcode code = outcome != nullptr ? outcome->data.result : CURLE_FAILED_INIT;
    curl.remove(pool, transfer.handle.get());
    if (transfer.failure) std::rethrow_exception(transfer.failure);
    if (code != CURLE_OK && transfer.request.stop.stop_requested()) throw Cancelled();
    const char* cause = transfer.detail[0] != '\0' ? transfer.detail.data() : curl.explain(code);
    if (code == CURLE_OPERATION_TIMEDOUT) throw NetworkTimeout("{}", cause);
    if (code == CURLE_PEER_FAILED_VERIFICATION)
        throw NetworkError("{} (SSL_CERT_FILE can name a file of certificates to trust)", cause);
    if (code != CURLE_OK) throw NetworkError("{}", cause);
    return {transfer.status(), transfer.explanation,
            std::chrono::seconds(transfer.get<curl_off_t>(CURLINFO_RETRY_AFTER, 0))};
}

}  // namespace

HttpResponse httpGet(const HttpRequest& request) {
    const std::shared_ptr<void> connections = openConnections();
    Transfer transfer{request};
    prepare(transfer);
    transfer.set(CURLOPT_FOLLOWLOCATION, 1L);
    transfer.set(CURLOPT_MAXREDIRS, 10L);
    transfer.set(CURLOPT_CONNECTTIMEOUT, 20L);
    transfer.set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    transfer.set(CURLOPT_LOW_SPEED_TIME,
                 std::max(30L, std::strtol(environment({"HF_HUB_DOWNLOAD_TIMEOUT"}).c_str(), nullptr, 10)));
    HttpResponse response = perform(transfer, connections.get());
    // The hub says it so: RateLimit: "api";r=0;t=55
    if (int seconds = 0; response.status == 429 &&
                         RE2::PartialMatch(transfer.header("RateLimit"), R"(\bt *= *(\d{1,6}))", &seconds))
        response.retryAfter = std::chrono::seconds(seconds);
    RE2::PartialMatch(transfer.header("Link"), R"re(<([^>]+)> *; *rel="?next)re", &response.nextPage);
    return response;
}

HttpConnection::HttpConnection() : connections_(openConnections()) {}

HttpResponse HttpConnection::postJson(const HttpRequest& request, std::string_view body,
                                      std::chrono::seconds timeout) {
    const Curl& curl = Curl::instance();
    // Without "Expect:", a large body would wait a round trip for leave to be sent.
    const std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(
        curl.append(curl.append(nullptr, "Content-Type: application/json"), "Expect:"), curl.freeList);
    Transfer transfer{request};
    prepare(transfer);
    transfer.set(CURLOPT_PROXY, "");
    transfer.set(CURLOPT_HTTPHEADER, headers.get());
    transfer.set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
    transfer.set(CURLOPT_POSTFIELDS, body.data());
    transfer.set(CURLOPT_CONNECTTIMEOUT, 10L);
    transfer.set(CURLOPT_TIMEOUT, static_cast<long>(timeout.count()));
    return perform(transfer, connections_.get());
}

}  // namespace dragoman
