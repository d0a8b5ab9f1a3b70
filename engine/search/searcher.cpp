#include "engine/search/searcher.h"

#include <future>

#include "engine/support/error.h"

namespace dragoman {
namespace {

void requireValid(const SearchRequest& request, const ModelSpec& spec) {
    const auto within = [](const std::vector<TokenId>& tokens, int vocabulary) {
        return std::ranges::all_of(tokens, [&](TokenId token) { return token >= 0 && token < vocabulary; });
    };
    const auto isUsable = [&](const Hypothesis& draft) {
        return within(draft.tokens, spec.decoder.vocabulary) &&
               draft.tokens.size() == draft.logProbabilities.size();
    };
    if (request.source.empty() || std::ssize(request.source) > spec.mostTokens || request.mostTokens < 1 ||
        request.mostTokens + std::ssize(request.lead) > spec.mostTokens ||
        std::ssize(request.forced) > request.mostTokens)
        throw Error("a sentence must have from 1 to {} tokens", spec.mostTokens);
    if (!within(request.source, spec.encoder.vocabulary) || !within(request.lead, spec.decoder.vocabulary) ||
        !within(request.forced, spec.decoder.vocabulary) || !std::ranges::all_of(request.drafts, isUsable))
        throw Error("a token is outside the model's vocabulary");
}

/// The lanes plan their memory by the run's loads, so whatever joins must stay within them.
void admitLatecomers(SearchRun& run, SearchListener& listener, const ModelSpec& spec) {
    const Load first = run.total;
    run.total.add(first, latecomersPerRequest);
    const SearchListener::Join join = [&run, &spec,
                                       slots = first.slots](const SearchRequest& request) mutable {
        requireValid(request, spec);
        const Load load = RecordFormat(spec, run.options).loadOf(request);
        const Load& most = run.largest;
        if (load.sourceTokens > most.sourceTokens || load.rows > most.rows || load.leadRows > most.leadRows ||
            load.slots > most.slots || load.words > most.words || slots + load.slots > run.total.slots)
            return false;
        slots += load.slots;
        run.queue.add(request);
        return true;
    };
    listener.onResult = [join, given = listener](std::size_t index, std::vector<Hypothesis> results) {
        given.onResult(index, std::move(results));
        given.onRoom(join);
    };
}

}  // namespace

Searcher::Searcher(const Weights& weights, std::unique_ptr<Backend> backend)
    : whole_(weights, std::move(backend)) {
    addDevice(weights, whole_.backend());
}

void Searcher::addDevice(const Weights& weights, const Backend& backend) {
    ++devices_;
    for (auto& lane : backend.lanes()) lanes_.emplace_back(weights, std::move(lane));
}

void Searcher::run(std::span<const SearchRequest> requests, SearchOptions options,
                   const SearchListener& listener, const std::stop_token& stop) {
    if (options.beam < 1 || options.beam > widestBeam)
        throw Error("the beam must be from 1 to {} wide", widestBeam);
    if (requests.empty()) return;
    RequestQueue queue(requests);
    SearchListener own = listener;
    SearchRun run{queue, options, own};
    for (const SearchRequest& request : requests) {
        requireValid(request, weights().spec);
        const Load load = RecordFormat(weights().spec, options).loadOf(request);
        run.total.add(load);
        run.largest.widenTo(load);
    }
    if (run.largest.words > std::numeric_limits<int>::max())
        throw Error("a sentence is too long for the attention of {} heads to be kept",
                    options.watchedHeads.size());

    if (listener.onRoom) admitLatecomers(run, own, weights().spec);

    const Appetite appetite = backend().appetite();
    const int batch = options.batch;
    for (;; queue.restart()) {
        const Index lanes = std::ssize(lanes_);
        const Index most = batch > 0 ? batch : appetite.sentences * std::max<Index>(lanes, 1);
        const Index inFlight = std::min(most, std::ssize(requests));
        const bool shares = lanes > 1 && inFlight >= 2 * lanes &&
                            inFlight * options.beam >= lanes * appetite.leastRowsPerLane;
        options.batch = static_cast<int>(shares ? std::min(most / lanes, divideUp(inFlight, lanes)) : most);
        try {
            return shares ? runOnLanes(run, stop) : whole_.work(run, 1, stop);
        } catch (const OutOfDeviceMemory&) {
            if (!makeDoWithLess()) throw;
        }
    }
}

bool Searcher::makeDoWithLess() {
    bool shrank = whole_.halve();
    for (Lane& lane : lanes_) shrank |= lane.halve();
    // With several devices it is for the caller to drop the full one, and to say so.
    if (shrank || devices_ > 1) return shrank;
    return !std::exchange(lanes_, {}).empty();
}

bool Searcher::releaseMemory() {
    bool hadAny = whole_.release();
    for (Lane& lane : lanes_) hadAny |= lane.release();
    return hadAny;
}

void Searcher::runOnLanes(const SearchRun& run, const std::stop_token& stop) {
    std::mutex mutex;
    const auto oneAtATime = [&mutex](const auto& callback) {
        return [&mutex, &callback](auto... arguments) {
            const std::lock_guard lock(mutex);
            callback(std::move(arguments)...);
        };
    };
    SearchListener guarded{.onResult = oneAtATime(run.listener.onResult)};
    if (run.listener.onState) guarded.onState = oneAtATime(run.listener.onState);
    const SearchRun shared{run.queue, run.options, guarded, run.total, run.largest};

    // A lane that fails stops the others.
    std::stop_source stopLanes;
    const std::stop_callback forwardStop(stop, [&] { stopLanes.request_stop(); });
    const auto work = [&](Lane* lane) {
        try {
            lane->work(shared, std::ssize(lanes_), stopLanes.get_token());
        } catch (...) {
            stopLanes.request_stop();
            throw;
        }
    };
    std::vector<std::future<void>> others;
    for (Lane& lane : std::span(lanes_).subspan(1))
        others.push_back(std::async(std::launch::async, work, &lane));
    work(&lanes_.front());
    for (auto& other : others) other.get();
}

Profile Searcher::takeProfile() {
    Profile total = whole_.takeProfile();
    for (Lane& lane : lanes_) total.add(lane.takeProfile());
    return total;
}

std::vector<std::vector<Hypothesis>> Searcher::runAll(std::span<const SearchRequest> requests,
                                                      const SearchOptions& options) {
    std::vector<std::vector<Hypothesis>> all(requests.size());
    run(requests, options, {.onResult = [&](std::size_t index, std::vector<Hypothesis> results) {
            all[index] = std::move(results);
        }});
    return all;
}

}  // namespace dragoman
