#pragma once

#include <condition_variable>
#include <deque>
#include <list>
#include <thread>

#include "engine/api/job.h"
#include "engine/remote/triton_client.h"

namespace dragoman {

/// Spreads calls over the addresses of a model, a few at a time to each. A call that fails at one address
/// goes to the next that is free, and an address that fails is tried ever less often. Any thread may use it.
class Dispatcher {
public:
    /// They run on the dispatcher's threads.
    struct Work {
        std::size_t calls = 1;
        /// It throws ServerFault to be run again, and anything else to end the work.
        std::function<void(std::size_t index, TritonClient& client, const std::stop_token& stop)> call;
        /// Always comes, once, and last.
        std::function<void(std::exception_ptr failure)> onEnd;
        Priority priority = Priority::Typed;
        std::stop_token stop;
    };

    static constexpr std::size_t callsInFlight = 4;  // to each address, and one more for typed text

    Dispatcher(Connection connection, std::function<void(const std::string&)> log);
    /// Cancels the work that is left.
    ~Dispatcher();

    const Connection& connection() const { return connection_; }
    void submit(Work work);

private:
    using Clock = std::chrono::steady_clock;

    struct Active {
        Work work;
        std::deque<std::pair<std::size_t, std::size_t>> waiting;  // calls, with how often each has failed
        std::size_t running = 0;
        std::exception_ptr failure;
        std::stop_source stop;
        std::optional<std::stop_callback<std::function<void()>>> onCancel;

        void fail(const std::exception_ptr& cause);
        bool hasEnded() const { return waiting.empty() && running == 0; }
    };

    struct Server {
        const TritonAddress* address = nullptr;
        std::size_t running = 0;
        int failures = 0;  // in a row
        Clock::time_point lastFailure;
        Clock::time_point nextTry;
        std::string cause;
    };

    void serve(Server& server, Priority lowest);
    void endWork();
    // These need the lock.
    Active* nextFor(const Server& server, Priority lowest);
    void noteFault(Server& server, const ServerFault& fault, Clock::time_point start);
    std::exception_ptr causes() const;

    Connection connection_;
    std::function<void(const std::string&)> log_;
    std::mutex mutex_;
    std::condition_variable hasCall_;
    std::condition_variable hasEnding_;
    bool isClosing_ = false;
    std::vector<Server> servers_;
    std::list<Active> active_;
    std::vector<std::jthread> threads_;
};

}  // namespace dragoman
