#include "app/triton/instance.h"

namespace dragoman::triton {
namespace {

// Triton does not call when a request is cancelled. It must be asked.
constexpr std::chrono::milliseconds watchInterval(50);

std::uint64_t nanosecondsNow() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

Instance::Instance(api::Instance* handle, ServedModel& model, std::size_t maxRequests)
    : handle_(handle),
      model_(model),
      maxRequests_(maxRequests),
      watcher_(std::bind_front(&Instance::watch, this)) {}

Instance::~Instance() {
    std::unique_lock lock(mutex_);
    hasRoom_.wait(lock, [this] { return pending_.empty(); });
}

void Instance::execute(api::Request* request) {
    std::unique_lock lock(mutex_);
    hasRoom_.wait(lock, [this] { return pending_.size() < maxRequests_; });
    const auto pending = pending_.insert(pending_.end(), {.request = request, .start = nanosecondsNow()});
    lock.unlock();
    try {
        TextRequest texts = readRequest(request, pending->shape);
        model_.start(std::move(texts), pending->stop.get_token(),
                     std::bind_front(&Instance::finish, this, pending));
    } catch (...) {
        finish(pending, {}, std::current_exception());
    }
}

void Instance::finish(std::list<Pending>::iterator pending, const std::vector<Answer>& answers,
                      std::exception_ptr failure) {
    const std::uint64_t computed = nanosecondsNow();
    std::unique_lock lock(mutex_);
    api::Request* request = std::exchange(pending->request, nullptr);
    lock.unlock();
    api::Response* response = nullptr;
    try {
        check(api::TRITONBACKEND_ResponseNew(&response, request));
        if (!failure) addOutputs(response, request, pending->shape, answers);
    } catch (...) {
        failure = std::current_exception();
    }
    // Before the answer, so that a client who has that finds it counted.
    const std::uint64_t start = pending->start;
    const std::uint64_t end = nanosecondsNow();
    logIfFailed(api::TRITONBACKEND_ModelInstanceReportStatistics(handle_, request, !failure, start, start,
                                                                 computed, end));
    if (!failure)
        logIfFailed(api::TRITONBACKEND_ModelInstanceReportBatchStatistics(handle_, answers.size(), start,
                                                                          start, computed, end));
    api::Error* error = errorOf(failure);
    if (response != nullptr)
        logIfFailed(api::TRITONBACKEND_ResponseSend(response, api::finalResponse, error));
    if (error != nullptr) api::TRITONSERVER_ErrorDelete(error);
    logIfFailed(api::TRITONBACKEND_RequestRelease(request, api::releaseAll));
    lock.lock();
    pending_.erase(pending);
    hasRoom_.notify_all();
}

void Instance::watch(const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(watchInterval)) {
        std::vector<std::stop_source> cancelled;
        std::unique_lock lock(mutex_);
        for (const Pending& each : pending_) {
            bool isCancelled = false;
            if (each.request != nullptr)
                logIfFailed(api::TRITONBACKEND_RequestIsCancelled(each.request, &isCancelled));
            if (isCancelled) cancelled.push_back(each.stop);
        }
        lock.unlock();
        for (const std::stop_source& each : cancelled) each.request_stop();
    }
}

}  // namespace dragoman::triton
