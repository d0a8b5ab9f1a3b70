#include "engine/service/batcher.h"

#include <algorithm>
#include <deque>

namespace dragoman {
namespace {

// A request with no more sentences left than this goes into a round whole.
constexpr std::size_t fewSentences = 4;
// What the others share in a round, while short requests are about and while they are not.
constexpr std::size_t smallRound = 16;
constexpr std::size_t largeRound = 512;
// A request of up to this many sentences cuts a large round short. That loses the sentences in flight, so
// rounds then stay small for a while.
constexpr std::size_t shortRequest = 32;
constexpr std::chrono::seconds crowdedTime(2);

}  // namespace

struct Batcher::Caller {
    Request request;
    std::string identity;
    std::vector<SharedTranslation> sentences;
    std::size_t left = 0;
    std::size_t firstMissing = 0;
    std::optional<Clock::time_point> began;
    Clock::time_point ended;
    /// It was in a round that failed, and may or may not be the cause.
    bool goesAlone = false;
    bool isInRound = false;
    bool isDismissed = false;
    std::exception_ptr failure;
    std::condition_variable_any wake;

    bool sharesWith(const Caller& other) const {
        return !goesAlone && !other.goesAlone && identity == other.identity &&
               request.options == other.request.options;
    }
};

struct Batcher::Round {
    JobId job = 0;
    bool isLarge = false;
    std::vector<std::shared_ptr<Caller>> callers;
    std::vector<std::pair<std::size_t, std::size_t>> owners;  // of each segment: a caller, and its sentence
    std::deque<std::string> joining;  // what is left of the last caller, if it came late
};

Batcher::Batcher(Translator& translator, std::function<void(const JobReport&)> onRound)
    : translator_(translator), onRound_(std::move(onRound)) {}

Batcher::~Batcher() {
    std::unique_lock lock(mutex_);
    idle_.wait(lock, [this] { return round_ == nullptr; });
}

Batcher::Result Batcher::translate(Request request, const std::stop_token& stop) {
    if (request.sentences.empty()) return {};
    const auto caller = std::make_shared<Caller>();
    caller->identity = request.model.identity();
    caller->left = request.sentences.size();
    caller->sentences.resize(caller->left);
    caller->request = std::move(request);

    std::unique_lock lock(mutex_);
    if (caller->left <= shortRequest) {
        if (!callers_.empty()) crowdedUntil_ = Clock::now() + crowdedTime;
        if (round_ && round_->isLarge) translator_.cancel(round_->job);
    }
    callers_.push_back(caller);
    if (!round_) startRound();
    if (!caller->wake.wait(lock, stop, [&] { return caller->isDismissed; })) {
        dismiss(caller);
        if (round_ && std::ranges::all_of(round_->callers, &Caller::isDismissed))
            translator_.cancel(round_->job);
        throw Cancelled();
    }
    if (caller->failure) std::rethrow_exception(caller->failure);
    return {std::move(caller->sentences),
            std::chrono::duration<double>(caller->ended - *caller->began).count()};
}

std::size_t Batcher::waiting() {
    const std::lock_guard lock(mutex_);
    return callers_.size();
}

void Batcher::dismiss(const std::shared_ptr<Caller>& caller) {
    callers_.remove(caller);
    caller->isDismissed = true;
    caller->ended = Clock::now();
    caller->wake.notify_all();
}

/// The first in line, and all who can share a batch with it.
std::vector<std::shared_ptr<Batcher::Caller>> Batcher::nextCallers() const {
    const Caller& first = *callers_.front();
    std::vector<std::shared_ptr<Caller>> chosen;
    for (const auto& each : callers_)
        if (each.get() == &first || each->sharesWith(first)) chosen.push_back(each);
    return chosen;
}

void Batcher::startRound() {
    const auto round = std::make_shared<Round>(Round{.callers = nextCallers()});
    const auto isLong = [](const std::shared_ptr<Caller>& each) { return each->left > fewSentences; };
    const auto isShort = [](const std::shared_ptr<Caller>& each) {
        return each->sentences.size() <= shortRequest;
    };
    const Clock::time_point now = Clock::now();
    const bool isCrowded =
        now < crowdedUntil_ || (callers_.size() > 1 && std::ranges::any_of(callers_, isShort));
    const std::size_t longOnes = std::max<std::size_t>(std::ranges::count_if(round->callers, isLong), 1);
    const std::size_t share = std::max<std::size_t>((isCrowded ? smallRound : largeRound) / longOnes, 1);

    const Request& first = round->callers.front()->request;
    Job job{.model = first.model, .options = first.options, .kind = Job::Kind::Served};
    for (std::size_t owner = 0; owner < round->callers.size(); ++owner) {
        Caller& caller = *round->callers[owner];
        caller.isInRound = true;
        if (!caller.began) caller.began = now;
        while (caller.sentences[caller.firstMissing]) ++caller.firstMissing;
        std::size_t wanted = isLong(round->callers[owner]) ? std::min(share, caller.left) : caller.left;
        for (std::size_t i = caller.firstMissing; wanted > 0; ++i) {
            if (caller.sentences[i]) continue;
            const std::string_view text = caller.request.sentences[i];
            job.segments.push_back({{job.text.size(), job.text.size() + text.size()}});
            job.text.append(text).append("\n");
            round->owners.emplace_back(owner, i);
            --wanted;
        }
    }
    round->isLarge = !isCrowded && round->owners.size() > smallRound;
    job.listener.onSentence = [this, round](JobId, std::size_t index, const SharedTranslation& translation) {
        takeSentence(*round, index, translation);
    };
    job.listener.onEnd = [this, round](JobId, const JobReport& report) { endRound(*round, report); };
    job.listener.onRoom = [this, round] { return takeLatecomer(*round); };
    round->job = translator_.submit(std::move(job));
    round_ = round;
}

/// The sentences of short requests, in order, until one comes that has to wait for the next round.
std::optional<std::string> Batcher::takeLatecomer(Round& round) {
    const std::lock_guard lock(mutex_);
    if (round.joining.empty()) {
        const auto next = std::ranges::find_if_not(callers_, &Caller::isInRound);
        if (next == callers_.end() || (*next)->sentences.size() > fewSentences || (*next)->began ||
            !(*next)->sharesWith(*round.callers.front()))
            return {};
        (*next)->isInRound = true;
        (*next)->began = Clock::now();
        round.callers.push_back(*next);
        round.joining.assign((*next)->request.sentences.begin(), (*next)->request.sentences.end());
    }
    round.owners.emplace_back(round.callers.size() - 1,
                              round.callers.back()->sentences.size() - round.joining.size());
    std::string text = std::move(round.joining.front());
    round.joining.pop_front();
    return text;
}

void Batcher::takeSentence(const Round& round, std::size_t index, const SharedTranslation& translation) {
    const std::lock_guard lock(mutex_);
    const auto [owner, sentence] = round.owners[index];
    const std::shared_ptr<Caller>& caller = round.callers[owner];
    if (caller->isDismissed) return;
    caller->sentences[sentence] = translation;
    if (--caller->left == 0) dismiss(caller);
}

void Batcher::endRound(const Round& round, const JobReport& report) {
    if (onRound_ && report.outcome == JobReport::Outcome::Done) onRound_(report);
    const std::lock_guard lock(mutex_);
    for (const std::shared_ptr<Caller>& caller : round.callers) {
        if (caller->isDismissed) continue;
        caller->isInRound = false;
        callers_.splice(callers_.end(), callers_, std::ranges::find(callers_, caller));
        if (report.outcome != JobReport::Outcome::Failed) continue;
        caller->goesAlone = true;
        if (round.callers.size() > 1) continue;
        caller->failure = std::make_exception_ptr(Error("{}", report.error));
        dismiss(caller);
    }
    round_ = nullptr;
    if (!callers_.empty()) startRound();
    idle_.notify_all();
}

}  // namespace dragoman
