#pragma once

#include "engine/service/sentence_cache.h"
#include "engine/service/workplace.h"

namespace dragoman {

/// What outlasts a job and makes the next one faster. It keeps no model loaded.
class Workplaces {
public:
    using Clock = std::chrono::steady_clock;

    Workplaces(std::size_t mostKept, std::size_t cachedSentences)
        : cache(cachedSentences), mostKept_(std::max<std::size_t>(mostKept, 2)) {}

    /// Valid until two others have been asked for, or until tidy().
    Workplace& of(const Model& model, int threads);
    /// Takes other models off the GPUs, and the working memory of those in use. False if nothing was there.
    bool makeRoomOnGpus(const std::vector<const Workplace*>& inUse);
    /// Frees the working memory of models that are no longer loaded, and of those for GPUs that have not been
    /// used since then.
    void tidy(Clock::time_point idleSince);
    /// Gives back all working memory on the CPU, which otherwise stays as large as the largest job made it.
    void rest();
    /// The earliest last use of a model for GPUs, if there is one.
    std::optional<Clock::time_point> idlestGpuUse() const;

    SentenceCache cache;

private:
    std::size_t mostKept_;
    std::list<Workplace> recent_;  // the newest first
};

}  // namespace dragoman
