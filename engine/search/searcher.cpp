#include "engine/search/searcher.h"

#include <future>

namespace dragoman {

Searcher::Searcher(const Weights& weights, std::unique_ptr<Backend> backend, const SearchOptions& options)
    : options_(options), whole_(weights, std::move(backend), queue_, options_) {
    addDevice(weights, whole_.backend());
}

void Searcher::addDevice(const Weights& weights, const Backend& backend) {
    ++devices_;
    for (auto& lane : backend.lanes()) lanes_.emplace_back(weights, std::move(lane), queue_, options_);
}

bool Searcher::plansForWholeDevice(Index upcoming) {
    const BatchLimits limits = backend().batchLimits();
    const ResourceUsage unfinished = queue_.demand().unfinished;
    const Index lanes = laneCount();
    const Index all = std::max<Index>(unfinished.sentences + upcoming, 1);
    const Index maxSentences = options_.batch > 0 ? options_.batch : limits.sentences * lanes;
    const Index sentences = std::min(maxSentences, all);
    const Index hypotheses = (unfinished.hypotheses + upcoming) * sentences / all;
    const bool isIdle =
        !isBusy(whole_) && std::ranges::none_of(lanes_, [this](const Lane& each) { return isBusy(each); });
    // To change over, the batches have to drain, so lanes that are at work are kept for less.
    const Index slack = isShared_ && !isIdle ? 2 : 1;
    // A language model's weights are too large for each lane of one device to read them.
    const bool shares = (!weights().spec.isDecoderOnly || devices_ > 1) && lanes > 1 &&
                        slack * sentences >= 2 * lanes && slack * hypotheses >= lanes * limits.minRowsPerLane;
    if (isIdle) isShared_ = shares;
    admission_ = {shares != isShared_ ? 0
                  : shares            ? std::min(maxSentences / lanes, divideUp(sentences, lanes))
                                      : maxSentences,
                  isShared_ ? lanes : 1, upcoming > 0};
    return !isShared_;
}

std::optional<Searcher::Claim> Searcher::claim(bool mayStart) {
    mayStart = mayStart && admission_.maxSentences > 0 && queue_.demand().waiting > 0;
    const auto hasWork = [&](const Lane& lane) {
        return std::ranges::count(claimed_, &lane) == 0 && (mayStart || !lane.isEmpty());
    };
    const auto shared = std::ranges::find_if(lanes_, hasWork);
    if (isShared_ ? shared == lanes_.end() : !hasWork(whole_)) return {};
    Lane* lane = isShared_ ? &*shared : &whole_;
    claimed_.push_back(lane);
    return Claim{lane, admission_};
}

void Searcher::release(const Claim& claim) {
    std::erase(claimed_, claim.lane);
    profile_.add(claim.lane->takeProfile());
}

bool Searcher::makeDoWithLess(const Weights& onDevice) {
    bool shrank = &weights() == &onDevice && whole_.halve();
    for (Lane& lane : lanes_) shrank |= &lane.weights() == &onDevice && lane.halve();
    // With several devices it is for the caller to drop the full one, and to say so.
    if (shrank || devices_ > 1 || lanes_.empty()) return shrank;
    lanes_.clear();
    return true;
}

void Searcher::run(std::vector<Search> searches, const SearchOptions& options) {
    options_ = options;
    for (Search& search : searches) RecordFormat(weights().spec, options_).prepare(search);
    // The longest go first, so that the run ends on short ones and no lane is left working alone.
    std::ranges::stable_sort(searches, std::greater(),
                             [](const Search& each) { return each.usage.sourceTokens; });
    // Whatever ends the run, the next one finds nothing of it.
    const std::shared_ptr<void> cleanUp(nullptr, [this](void*) {
        whole_.clear();
        for (Lane& lane : lanes_) lane.clear();
        while (const auto left = queue_.takeIf([](const ResourceUsage&) { return true; }))
            queue_.finish(*left);
    });
    for (Search& search : searches) queue_.add(std::move(search), false);
    for (;;) {
        try {
            return runClaimed();
        } catch (const OutOfDeviceMemory&) {
            if (!makeDoWithLess(weights())) throw;
        }
    }
}

void Searcher::runClaimed() {
    plansForWholeDevice(0);
    std::vector<Claim> claims;
    while (const auto next = claim(true)) claims.push_back(*next);
    claimed_.clear();
    std::atomic<bool> hasFailed = false;
    const auto work = [&](const Claim& own) {
        try {
            while (!hasFailed && (!own.lane->isEmpty() || queue_.demand().waiting > 0))
                for (auto& [search, results] : own.advance()) {
                    if (results.empty()) throw NotANumber();
                    if (search.onResult) search.onResult(std::move(results));
                }
        } catch (...) {
            hasFailed = true;
            throw;
        }
    };
    std::vector<std::future<void>> lanes;
    lanes.reserve(claims.size());
    for (const Claim& own : claims)
        lanes.push_back(std::async(lanes.empty() ? std::launch::deferred : std::launch::async, work, own));
    for (auto& lane : lanes) lane.get();
}

std::vector<std::vector<Hypothesis>> Searcher::runAll(std::span<const SearchRequest> requests,
                                                      const SearchOptions& options) {
    std::vector<std::vector<Hypothesis>> all(requests.size());
    std::vector<Search> searches;
    searches.reserve(requests.size());
    for (std::size_t i = 0; i < requests.size(); ++i)
        searches.push_back(
            {.request = requests[i],
             .beam = options.beam,
             .results = options.results,
             .onResult = [&all, i](std::vector<Hypothesis> found) { all[i] = std::move(found); }});
    run(std::move(searches), options);
    return all;
}

}  // namespace dragoman
