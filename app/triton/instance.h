#pragma once

#include <condition_variable>
#include <thread>

#include "app/triton/tensors.h"

namespace dragoman::triton {

/// Hands Triton's requests to the engine without waiting, and answers each when it is done.
class Instance {
public:
    /// With `maxRequests` under way, the next waits in Triton's queue, where its limits and metrics apply.
    Instance(api::Instance* handle, ServedModel& model, std::size_t maxRequests);
    /// Waits for the requests that it has.
    ~Instance();

    void execute(api::Request* request);

private:
    struct Pending {
        api::Request* request = nullptr;  // null once it is being answered
        Shape shape;
        std::uint64_t start = 0;
        std::stop_source stop;
    };

    void finish(std::list<Pending>::iterator pending, const std::vector<Answer>& answers,
                std::exception_ptr failure);
    void watch(const std::stop_token& stop);

    api::Instance* handle_;
    ServedModel& model_;
    std::size_t maxRequests_;
    std::mutex mutex_;
    std::condition_variable hasRoom_;
    std::list<Pending> pending_;
    std::jthread watcher_;
};

}  // namespace dragoman::triton
