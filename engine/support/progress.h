#pragma once

#include <functional>
#include <stdexcept>
#include <stop_token>
#include <string>

namespace dragoman {

/// The work was stopped because it is no longer wanted.
class Cancelled : public std::runtime_error {
public:
    Cancelled() : std::runtime_error("cancelled") {}
};

/// How slow work reports to whoever asked for it, and learns that it is no longer wanted.
struct Progress {
    std::function<void(const std::string& activity, double fraction)> onStep;
    /// Something that the user should know even though the work goes on.
    std::function<void(const std::string& message)> onNotice;
    std::stop_token stop;

    /// Throws Cancelled if a stop was requested.
    void step(const std::string& activity, double fraction) const {
        if (stop.stop_requested()) throw Cancelled();
        if (onStep) onStep(activity, fraction);
    }

    /// The same for work that is only this stretch of the whole.
    Progress part(double begin, double end) const {
        Progress own = *this;
        if (onStep)
            own.onStep = [begin, end, report = onStep](const std::string& activity, double fraction) {
                report(activity, begin + (end - begin) * fraction);
            };
        return own;
    }

    /// The same, with this name for whatever activity is reported.
    Progress as(const std::string& activity) const {
        Progress renamed = *this;
        if (onStep)
            renamed.onStep = [activity, report = onStep](const std::string&, double fraction) {
                report(activity, fraction);
            };
        return renamed;
    }

    void notice(const std::string& message) const {
        if (onNotice) onNotice(message);
    }
};

}  // namespace dragoman
