#include "engine/remote/dispatcher.h"

namespace dragoman {
namespace {

// An address counts as gone after so many failures in a row, which takes about four seconds.
constexpr int maxFailures = 5;
constexpr std::chrono::milliseconds firstRetryDelay(250);

}  // namespace

void Dispatcher::Active::fail(const std::exception_ptr& cause) {
    if (!failure) failure = cause;
    waiting.clear();
    stop.request_stop();
}

Dispatcher::Dispatcher(Connection connection, std::function<void(const std::string&)> log)
    : connection_(std::move(connection)), log_(std::move(log)) {
    for (const TritonAddress& address : connection_.addresses) servers_.push_back({&address});
}

Dispatcher::~Dispatcher() {
    const std::lock_guard lock(mutex_);
    isClosing_ = true;
    for (Active& each : active_) each.fail(std::make_exception_ptr(Cancelled()));
    hasCall_.notify_all();
    hasEnding_.notify_all();
}

void Dispatcher::submit(Work work) {
    std::list<Active> added(1);
    Active& own = added.front();
    own.work = std::move(work);
    for (std::size_t i = 0; i < own.work.calls; ++i) own.waiting.emplace_back(i, 0);
    own.onCancel.emplace(own.work.stop, [this, &own] {
        const std::lock_guard lock(mutex_);
        own.fail(std::make_exception_ptr(Cancelled()));
        hasEnding_.notify_one();
    });
    const std::lock_guard lock(mutex_);
    if (isClosing_) own.fail(std::make_exception_ptr(Cancelled()));
    if (threads_.empty()) {
        threads_.emplace_back([this] { endWork(); });
        for (std::size_t slot = 0; slot <= callsInFlight; ++slot)
            for (Server& server : servers_)
                threads_.emplace_back([this, &server, slot] {
                    serve(server, slot < callsInFlight ? Priority::Document : Priority::Typed);
                });
    }
    active_.splice(active_.end(), added);
    hasCall_.notify_all();
    hasEnding_.notify_one();
}

Dispatcher::Active* Dispatcher::nextFor(const Server& server, Priority lowest) {
    // One that fails gets one call at a time, and none before its time.
    if (server.failures > 0 && (server.running > 0 || Clock::now() < server.nextTry)) return nullptr;
    const auto isFreer = [&](const Server& other) {
        return other.failures == 0 && other.running < std::min(server.running, callsInFlight);
    };
    if (std::ranges::any_of(servers_, isFreer)) return nullptr;
    const bool hasSound = std::ranges::count(servers_, 0, &Server::failures) > 0;
    Active* best = nullptr;
    for (Active& each : active_) {
        if (each.waiting.empty() || each.work.priority < lowest) continue;
        // Nobody waits for a trial of a failing server.
        if (server.failures > 0 && hasSound && each.work.priority == Priority::Typed) continue;
        if (best == nullptr || each.work.priority > best->work.priority ||
            (each.work.priority == best->work.priority && each.running < best->running))
            best = &each;
    }
    return best;
}

void Dispatcher::serve(Server& server, Priority lowest) {
    std::optional<TritonClient> client;
    for (std::unique_lock lock(mutex_); !isClosing_;) {
        const Clock::time_point start = Clock::now();
        Active* own = nextFor(server, lowest);
        if (own == nullptr) {
            start < server.nextTry ? void(hasCall_.wait_until(lock, server.nextTry)) : hasCall_.wait(lock);
            continue;
        }
        const auto [index, failures] = own->waiting.front();
        own->waiting.pop_front();
        std::string news;
        ++own->running;
        ++server.running;
        if (!own->waiting.empty() || active_.size() > 1) hasCall_.notify_all();
        lock.unlock();
        try {
            if (!client) client.emplace(connection_, *server.address);
            own->work.call(index, *client, own->stop.get_token());
            lock.lock();
            server.failures = 0;
            server.nextTry = {};
        } catch (const ServerFault& fault) {
            lock.lock();
            if (servers_.size() > 1 && server.failures == 0)
                news = fmt::format("{} failed, and its work goes to the others: {}", server.address->text(),
                                   fault.what());
            if (!own->failure) own->waiting.emplace_front(index, failures + 1);
            noteFault(server, fault, start);
            if (failures >= maxFailures * servers_.size()) own->fail(causes());
        } catch (...) {
            lock.lock();
            own->fail(std::current_exception());
        }
        --own->running;
        --server.running;
        hasCall_.notify_all();
        hasEnding_.notify_one();
        if (news.empty()) continue;
        lock.unlock();
        log_(news);
        lock.lock();
    }
}

void Dispatcher::noteFault(Server& server, const ServerFault& fault, Clock::time_point start) {
    server.cause = fault.what();
    // Calls that were in flight together fail as one.
    if (start >= server.lastFailure) ++server.failures;
    if (!fault.mayPassSoon() || server.failures > maxFailures) server.failures = maxFailures;
    server.lastFailure = Clock::now();
    server.nextTry = server.lastFailure + firstRetryDelay * (1 << std::max(server.failures - 1, 0));
    if (std::ranges::any_of(servers_, [](const Server& each) { return each.failures < maxFailures; })) return;
    for (Active& each : active_)
        if (!each.hasEnded()) each.fail(causes());
    // New work tries them all afresh.
    for (Server& each : servers_) {
        each.failures = 0;
        each.nextTry = {};
    }
}

std::exception_ptr Dispatcher::causes() const {
    std::string all;
    for (const Server& server : servers_)
        if (!server.cause.empty())
            all += fmt::format("{}{}: {}", all.empty() ? "" : "; ", server.address->text(), server.cause);
    return std::make_exception_ptr(Error("no server can translate. {}", all));
}

void Dispatcher::endWork() {
    for (std::unique_lock lock(mutex_); !isClosing_ || !active_.empty();) {
        const auto ended = std::ranges::find_if(active_, &Active::hasEnded);
        if (ended == active_.end()) {
            hasEnding_.wait(lock);
            continue;
        }
        std::list<Active> taken;
        taken.splice(taken.end(), active_, ended);
        lock.unlock();
        taken.front().onCancel.reset();
        taken.front().work.onEnd(taken.front().failure);
        taken.clear();
        lock.lock();
    }
}

}  // namespace dragoman
