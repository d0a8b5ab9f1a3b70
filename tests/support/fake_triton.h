#pragma once

#include <atomic>

#include "app/triton/served_model.h"

namespace dragoman::testing {

/// Answers a remote model's calls on a loopback port, as Triton does with our backend. `./check triton` has
/// the real one.
class FakeTriton {
public:
    explicit FakeTriton(const std::filesystem::path& model, NamedValues parameters = {});
    FakeTriton(const FakeTriton&) = delete;
    FakeTriton& operator=(const FakeTriton&) = delete;
    ~FakeTriton();

    std::string host() const;
    std::string url() const { return "triton://" + host() + "/tiny"; }
    triton::ServedModel& served() const;

    /// After so many calls to translate, it answers them with `status`, and with `body` if that is set.
    std::atomic<int> failsAfter = std::numeric_limits<int>::max();
    std::atomic<int> status = 503;
    std::string body;
    std::atomic<bool> isFrozen = false;

    // Of the calls to translate.
    std::atomic<int> calls = 0;
    std::atomic<int> inFlight = 0;
    std::atomic<int> maxInFlight = 0;
    std::atomic<int> glossariesSent = 0;

private:
    struct Server;
    std::unique_ptr<Server> server_;
};

std::vector<triton::Answer> answersOf(triton::ServedModel& model, triton::TextRequest request,
                                      const std::stop_token& stop = {});

}  // namespace dragoman::testing
