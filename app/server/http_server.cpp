#include "app/server/http_server.h"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <list>
#include <optional>

#include "app/server/forms.h"
#include "app/server/handler_threads.h"
#include "engine/text/unicode.h"
#include "platform/files.h"

namespace dragoman::server {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using Tcp = asio::ip::tcp;
using Fault = boost::system::error_code;

// A client that is still sending would otherwise get a reset in place of its answer.
constexpr std::chrono::seconds lingering(2);
constexpr std::chrono::milliseconds pauseAfterFailedAccept(50);

class Connection;

/// What the connections of one server share. Only the network thread touches it.
struct Site {
    HttpOptions options;
    HttpHandlers handlers;
    HandlerThreads& threads;
    std::list<std::shared_ptr<Connection>> connections;  // the one with the oldest request is first
    bool isClosing = false;
};

class Connection : public std::enable_shared_from_this<Connection> {
public:
    Connection(Site& site, Tcp::socket socket)
        : site_(site), socket_(std::move(socket)), deadline_(socket_.get_executor()) {}

    void begin() {
        Fault ignored;
        std::ignore = socket_.set_option(Tcp::no_delay(true), ignored);
        std::ignore = socket_.non_blocking(true, ignored);
        place_ = site_.connections.insert(site_.connections.end(), shared_from_this());
        readHeader();
    }

    bool owesAnswer() const { return phase_ == Phase::Answering || phase_ == Phase::Writing; }

    void close() {
        if (std::exchange(phase_, Phase::Closed) == Phase::Closed) return;
        Fault ignored;
        gone_.request_stop();
        std::ignore = socket_.close(ignored);
        deadline_.cancel();
        site_.connections.erase(place_);
    }

private:
    enum class Phase { Reading, Answering, Writing, Lingering, Closed };

    /// A handler that keeps the connection alive, and does nothing once that has moved on.
    auto then(void (Connection::*step)(const Fault&)) {
        return [self = shared_from_this(), step, phase = phase_, turn = turn_](const Fault& fault, auto...) {
            if (self->phase_ == phase && self->turn_ == turn) (*self.*step)(fault);
        };
    }

    void allow(std::chrono::milliseconds time) {
        deadline_.expires_after(time);
        deadline_.async_wait(then(&Connection::expire));
    }

    void expire(const Fault& fault) {
        if (fault) return;
        if (phase_ != Phase::Reading || !parser_->got_some()) return close();
        Fault ignored;
        std::ignore = socket_.cancel(ignored);
        refuse(
            {TooSlow, "the request took more than {} s to arrive", site_.options.patience.count() / 1000.0});
    }

    void readHeader() {
        phase_ = Phase::Reading;
        ++turn_;
        site_.connections.splice(site_.connections.end(), site_.connections, place_);
        request_ = {.stop = gone_.get_token()};
        response_ = {};
        parser_.emplace();
        parser_->header_limit(maxHeaderBytes);
        // It is set once the header is there, which tells how to word a refusal.
        parser_->body_limit(std::numeric_limits<std::uint64_t>::max());
        allow(site_.options.patience);
        http::async_read_header(socket_, buffer_, *parser_, then(&Connection::takeHeader));
    }

    void takeHeader(const Fault& fault) {
        if (fault) return fail(fault);
        const auto& header = parser_->get();
        const std::string target(header.target());
        const std::size_t mark = std::min(target.find('?'), target.size());
        request_.method = std::string(header.method_string());
        request_.path = percentDecoded(target.substr(0, mark));
        for (const auto& field : header)
            request_.headers.emplace(lowerCase(std::string(field.name_string())), std::string(field.value()));
        try {
            request_.query = urlEncodedFields(target.substr(std::min(mark + 1, target.size())));
        } catch (const Refusal& refusal) {
            return refuse(refusal);
        }
        if (parser_->content_length().value_or(0) > site_.options.maxBodyBytes)
            return fail(http::error::body_limit);
        if (const std::string coding = lowerCase(valueOf(request_.headers, "content-encoding"));
            !coding.empty() && coding != "identity")
            return refuse({WrongEncoding, "a compressed request is not read"});
        parser_->body_limit(site_.options.maxBodyBytes);
        if (parser_->is_done()) return takeBody({});
        allow(site_.options.patience);
        if (lowerCase(valueOf(request_.headers, "expect")) != "100-continue") return readBody({});
        static constexpr std::string_view invitation = "HTTP/1.1 100 Continue\r\n\r\n";
        asio::async_write(socket_, asio::buffer(invitation), then(&Connection::readBody));
    }

    void readBody(const Fault& fault) {
        if (fault) return close();
        http::async_read(socket_, buffer_, *parser_, then(&Connection::takeBody));
    }

    void takeBody(const Fault& fault) {
        if (fault) return fail(fault);
        phase_ = Phase::Answering;
        deadline_.cancel();
        request_.body = std::move(parser_->get().body());
        socket_.async_wait(Tcp::socket::wait_read, then(&Connection::lookForHangUp));
        try {
            site_.threads.start(
                [self = shared_from_this(), work = asio::make_work_guard(socket_.get_executor())]() mutable {
                    HttpResponse response = self->site_.handlers.answer(self->request_);
                    asio::post(work.get_executor(),
                               [self = std::move(self), response = std::move(response)]() mutable {
                                   if (self->phase_ == Phase::Answering)
                                       self->write(std::move(response), self->parser_->keep_alive());
                               });
                });
        } catch (const std::system_error&) {
            refuse({Unavailable, "the system has no thread left for this request"});
        }
    }

    /// The answer is still sent, for a client that has closed only its own direction.
    void lookForHangUp(const Fault& /*fault*/) {
        Fault fault;
        socket_.receive(asio::buffer(scrap_), Tcp::socket::message_peek, fault);
        if (fault == asio::error::would_block)
            socket_.async_wait(Tcp::socket::wait_read, then(&Connection::lookForHangUp));
        else if (fault)
            gone_.request_stop();
    }

    void fail(const Fault& fault) {
        if (fault == http::error::body_limit)
            refuse(
                {TooLarge, "the request is over the limit of {}", formatBytes(site_.options.maxBodyBytes)});
        else if (fault == http::error::header_limit || fault == http::error::buffer_overflow)
            refuse({TooLarge,
                    "the request's address and headers are over the limit of {}; send the text in the body",
                    formatBytes(maxHeaderBytes)});
        else if (fault.category() == make_error_code(http::error::bad_method).category() &&
                 parser_->got_some())
            refuse({BadRequest, "the request is not valid HTTP: {}", fault.message()});
        else
            close();
    }

    void refuse(const Refusal& refusal) { write(site_.handlers.refuse(request_, refusal), false); }

    void write(HttpResponse response, bool keepsAlive) {
        phase_ = Phase::Writing;
        response_.result(response.status);
        for (const auto& [name, value] : response.headers) response_.set(name, value);
        if (!response.body.empty()) response_.set(http::field::content_type, "application/json");
        if (response.status != NoContent) response_.content_length(response.body.size());
        if (request_.method != "HEAD") response_.body() = std::move(response.body);
        if (parser_->is_header_done() && parser_->get().version() == 10) response_.version(10);
        response_.keep_alive(keepsAlive && !site_.isClosing);
        allow(site_.options.patience);
        http::async_write(socket_, response_, then(&Connection::goOn));
    }

    void goOn(const Fault& fault) {
        if (fault || site_.isClosing) return close();
        Fault ignored;
        std::ignore = socket_.cancel(ignored);
        if (response_.keep_alive()) return readHeader();
        phase_ = Phase::Lingering;
        std::ignore = socket_.shutdown(Tcp::socket::shutdown_send, ignored);
        allow(lingering);
        discard({});
    }

    void discard(const Fault& fault) {
        if (fault) return close();
        socket_.async_read_some(asio::buffer(scrap_), then(&Connection::discard));
    }

    Site& site_;
    std::list<std::shared_ptr<Connection>>::iterator place_;
    Tcp::socket socket_;
    asio::steady_timer deadline_;
    Phase phase_ = Phase::Reading;
    std::uint64_t turn_ = 0;  // counts the requests
    boost::beast::flat_buffer buffer_{2 * maxHeaderBytes};
    std::optional<http::request_parser<http::string_body>> parser_;
    HttpRequest request_;
    http::response<http::string_body> response_;
    std::stop_source gone_;
    std::array<char, 8192> scrap_{};
};

}  // namespace

class HttpServer::Listener {
public:
    Listener(const HttpOptions& options, HttpHandlers handlers)
        : site_{options, std::move(handlers), threads_} {
        try {
            acceptor_ = Tcp::acceptor(network_, {asio::ip::make_address(options.address),
                                                 static_cast<unsigned short>(options.port)});
        } catch (const boost::system::system_error& error) {
            throw Error("cannot listen on port {} of {}: {}", options.port, options.address,
                        error.code() == asio::error::address_in_use ? "another program is using it"
                                                                    : lowerCase(error.code().message()));
        }
        const Tcp::endpoint own = acceptor_.local_endpoint();
        url = fmt::format(fmt::runtime(own.address().is_v6() ? "http://[{}]:{}" : "http://{}:{}"),
                          own.address().to_string(), own.port());
        accept();
        thread_ = std::jthread([this] {
            network_.run();
            isFinished = true;
        });
    }

    enum class Spared { Answers, Nothing };

    void close(Spared spared) {
        asio::post(network_, [this, spared] {
            Fault ignored;
            site_.isClosing = true;
            std::ignore = acceptor_.close(ignored);
            for (const auto& connection : std::list(site_.connections))
                if (spared == Spared::Nothing || !connection->owesAnswer()) connection->close();
        });
    }

    std::string url;
    std::atomic<bool> isFinished = false;

private:
    void accept() {
        acceptor_.async_accept([this](const Fault& fault, Tcp::socket socket) {
            if (site_.isClosing) return;
            if (!fault) {
                if (site_.connections.size() < site_.options.maxConnections || makeRoom())
                    std::make_shared<Connection>(site_, std::move(socket))->begin();
                return accept();
            }
            // The likely cause is that the process has no file descriptor left.
            makeRoom();
            pause_.expires_after(pauseAfterFailedAccept);
            pause_.async_wait([this](const Fault&) { accept(); });
        });
    }

    bool makeRoom() {
        const auto idlest = std::ranges::find_if_not(site_.connections, &Connection::owesAnswer);
        if (idlest == site_.connections.end()) return false;
        std::shared_ptr(*idlest)->close();
        return true;
    }

    asio::io_context network_{1};
    HandlerThreads threads_;
    Site site_;
    Tcp::acceptor acceptor_{network_};
    asio::steady_timer pause_{network_};
    std::jthread thread_;
};

HttpServer::HttpServer(const HttpOptions& options, HttpHandlers handlers)
    : listener_(std::make_unique<Listener>(options, std::move(handlers))) {}

HttpServer::~HttpServer() {
    listener_->close(Listener::Spared::Nothing);
}

std::string HttpServer::url() const {
    return listener_->url;
}

void HttpServer::close() {
    listener_->close(Listener::Spared::Answers);
}

bool HttpServer::isFinished() const {
    return listener_->isFinished;
}

bool isAddress(const std::string& text) {
    Fault fault;
    asio::ip::make_address(text, fault);
    return !fault;
}

bool isLoopback(const std::string& address) {
    return isAddress(address) && asio::ip::make_address(address).is_loopback();
}

}  // namespace dragoman::server
