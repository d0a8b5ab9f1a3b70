#pragma once

#include "engine/install/hub.h"

namespace dragoman::testing {

/// Serves the folders under `root`, as owner/name, on the loopback address. It refuses any other model.
/// Any file there is also at /files/ and its path.
class FakeHub {
public:
    enum class Fault {
        None,
        DropsHalfway,
        StallsHalfway,
        CorruptsWeights,
        ShowsSignInPage,
        IgnoresRange,
        WantsToken,
        IsBusyTwice,
        IsBusy,
        IsBusyForAMinute,
        RefusesTokens,
        HidesChecksums,
        ListsInPages
    };

    explicit FakeHub(const std::filesystem::path& root);
    ~FakeHub();

    HubOptions options() const;
    void setFault(Fault fault);
    /// Sends those who ask for weights on to another server.
    void redirectTo(const FakeHub& other);
    /// Each as its path, then a space and its token if it had one, then likewise its range.
    std::vector<std::string> requests() const;
    /// Connections fail from now on.
    void stop();

    static constexpr const char* commit = "0123456789012345678901234567890123456789";

private:
    struct Server;
    std::unique_ptr<Server> server_;
};

}  // namespace dragoman::testing
