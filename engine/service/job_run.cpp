#include "engine/service/job_run.h"

#include "engine/support/stopwatch.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// Sentences are sorted by length within a range. Typed text starts with short ranges, to fill in from the
// top.
constexpr std::size_t firstTypedRange = 8;
constexpr std::size_t longestTypedRange = 256;
constexpr std::size_t longestRange = 2048;
// A translation often returns to a wording that it had a few words ago.
constexpr std::size_t mostDrafts = 4;
// No piece is this long, so a line over this many bytes a token is refused without being read.
constexpr std::size_t mostBytesPerToken = 256;

}  // namespace

void JobReport::add(const JobReport& other) {
    device = other.device;
    used = other.used;
    precision = other.precision;
    seconds += other.seconds;
    sentences += other.sentences;
    sourceTokens += other.sourceTokens;
    targetTokens += other.targetTokens;
    profile.add(other.profile);
}

bool JobRun::proceed(Workplaces& workplaces, const std::stop_token& stop) {
    if (!job_.model) throw Error("no model is loaded");
    if (job_.targets && job_.model.onward)
        throw Error("scoring takes one model, and these languages need two");
    const Stopwatch stopwatch;
    const bool typed = job_.kind == Job::Kind::Typed;
    if (!isSplit_) split(stop);
    std::vector<Leg> legs;
    for (const auto& model : {job_.model.first, job_.model.onward})
        if (model)
            legs.push_back(
                {*model, !legs.empty(), workplaces.of(*model, job_.options.threads), workplaces.cache, stop});
    for (const Leg& leg : legs)
        if (typed) leg.place.typed.resize(std::max(leg.place.typed.size(), spans_.size()));
    if (typed) workplaces.cache.growFor(legs.size() * spans_.size());

    std::size_t length = typed ? firstTypedRange : longestRange;
    for (std::size_t begin = 0; begin < done_.size() && !stop.stop_requested();) {
        const std::size_t end = std::min(begin + length, done_.size());
        for (const Leg& leg : legs) translateRange(begin, end, leg, legs, workplaces);
        begin = end;
        if (typed) length = std::min(2 * length, longestTypedRange);
    }
    report_.seconds += stopwatch.seconds();
    report_.device.clear();
    report_.used = {};
    for (const Leg& leg : legs) {
        leg.place.report(leg.model, report_);
        if (job_.measuresGpuMemory)
            report_.gpuMemoryBytes = std::max(report_.gpuMemoryBytes, leg.place.gpuMemory());
        leg.place.lastUse = Workplaces::Clock::now();
    }
    return isSplit_ && std::find(done_.begin(), done_.end(), false) == done_.end();
}

void JobRun::end(JobReport::Outcome outcome, std::string error) {
    report_.outcome = outcome;
    report_.error = std::move(error);
    if (job_.listener.onEnd) job_.listener.onEnd(id_, report_);
}

void JobRun::split(const std::stop_token& stop) {
    requireUtf8(job_.text, job_.origin, job_.firstLine);
    const Model& model = *job_.model.first;
    std::vector<Segment> spans;
    if (job_.options.raw)
        for (const TextSpan& line : splitLines(job_.text)) spans.push_back({line});
    else if (!job_.segments.empty())
        spans = job_.segments;
    else if (job_.isOneSegment)
        spans.push_back({{0, job_.text.size()}});
    else
        spans =
            splitSegments(job_.text, {job_.model.direction(), job_.options.lineBreaks,
                                      [&](std::string_view part) { return fitsModel(part, model); }, stop});
    if (stop.stop_requested()) return;
    if (!job_.options.raw && job_.segments.empty()) {
        std::vector<std::string_view> sentences;
        sentences.reserve(spans.size());
        for (const Segment& span : spans) sentences.push_back(span.in(job_.text));
        job_.options.numberStyle = NumberStyle::of(sentences, model.direction().from);
    }
    if (job_.targets && job_.targets->size() != spans.size())
        throw Error("{} has {} lines, but there are {} translations", job_.origin, spans.size(),
                    job_.targets->size());
    spans_ = std::move(spans);
    done_.assign(spans_.size(), false);
    isSplit_ = true;
    if (job_.listener.onSplit) job_.listener.onSplit(id_, spans_);
}

/// Sentences that are done stay so when a device fails, and the others start again elsewhere.
void JobRun::translateRange(std::size_t begin, std::size_t end, const Leg& leg, std::span<const Leg> legs,
                            Workplaces& workplaces) {
    for (;;) {
        try {
            return job_.options.raw ? translateRaw(begin, end, leg) : translateChecked(begin, end, leg);
        } catch (const OutOfDeviceMemory& error) {
            leg.place.leaveGpu();
            if (!workplaces.makeRoomOnGpus({&legs.front().place, &legs.back().place}))
                leg.place.giveUp(error);
        } catch (const DeviceError& error) {
            leg.place.giveUp(error);
        } catch (const NotANumber&) {
            leg.model.prepared().cache().requireWhole();
            if (!leg.place.isOnGpu()) throw;
            leg.place.giveUpAllCards("it gave a score that is not a number");
        }
    }
}

void JobRun::translateRaw(std::size_t begin, std::size_t end, const Leg& leg) {
    std::vector<std::size_t> lines;
    std::vector<SearchRequest> requests;
    for (std::size_t index = begin; index < end && !leg.stop.stop_requested(); ++index) {
        if (isDone(index, leg)) continue;
        if (!job_.targets && trimmed(sourceOf(index, leg)).empty()) {
            deliver(index, std::make_shared<Translation>(), leg);
            continue;
        }
        lines.push_back(index);
        requests.push_back(rawRequestFor(index, leg));
        if (job_.kind == Job::Kind::Typed) requests.back().drafts = leg.place.typed[index];
    }
    const Tokenizer& target = leg.model.targetTokenizer();
    const auto onResult = [&](std::size_t i, std::vector<Hypothesis> results) {
        leg.model.prepared().cache().requireWhole();
        Translation translation{.text = target.decode(results.front().tokens),
                                .hypothesis = std::move(results.front()),
                                .sourceTokens = std::ssize(requests[i].source)};
        for (const Hypothesis& other : std::span(results).subspan(1))
            translation.alternatives.push_back({target.decode(other.tokens), other.mean()});
        count(translation, leg);
        keepDraft(lines[i], translation.hypothesis, leg);
        deliver(lines[i], std::make_shared<Translation>(std::move(translation)), leg);
    };
    if (requests.empty()) return;
    leg.place.searcher(leg.model).run(
        requests, searchOptions(job_.options.startsWithBeam() ? TaskStage::Beam : TaskStage::Greedy, leg),
        {onResult}, leg.stop);
}

void JobRun::translateChecked(std::size_t begin, std::size_t end, const Leg& leg) {
    Tasks tasks;
    for (std::size_t index = begin; index < end && !leg.stop.stop_requested(); ++index)
        if (!isDone(index, leg)) beginTask(tasks, index, leg);
    while (!tasks.empty() && !leg.stop.stop_requested()) runRound(tasks, leg);
}

void JobRun::beginTask(Tasks& tasks, std::size_t index, const Leg& leg) {
    if (const SharedTranslation known = job_.useCache ? leg.cache.find(cacheKey(index, leg)) : nullptr)
        deliver(index, known, leg);
    else if (tasks.try_emplace(index, sourceOf(index, leg), leg.model, optionsFor(index, leg))
                 .first->second.isDone())
        finishTask(tasks, index, leg);
}

/// Only so many, since retries wait for the search to end. One that finds no room waits with them.
void JobRun::takeLatecomers(Tasks& tasks, std::vector<Owner>& owners, const SearchListener::Join& join,
                            const Leg& leg) {
    while (latecomers_.size() < latecomersPerRequest * spans_.size()) {
        std::optional<std::string> text = job_.listener.onRoom();
        if (!text) return;
        const std::size_t index = done_.size();
        latecomers_.push_back(std::move(*text));
        done_.push_back(false);
        beginTask(tasks, index, leg);
        if (done_[index]) continue;
        Attempt& attempt = tasks.at(index).attempts().front();
        if (attempt.requests().size() == 1 && join(attempt.requests().front()))
            owners.push_back({index, &attempt});
    }
}

/// Runs every open attempt of the earliest stage, so that the retries of each later one come in one batch.
void JobRun::runRound(Tasks& tasks, const Leg& leg) {
    const auto stage = std::ranges::min_element(tasks, {}, [](const auto& each) {
                           return each.second.stage();
                       })->second.stage();
    std::vector<Owner> owners;
    std::vector<SearchRequest> requests;
    for (auto& [index, task] : tasks) {
        if (task.stage() != stage) continue;
        for (Attempt& attempt : task.attempts()) {
            for (std::size_t i = 0; i < attempt.requests().size(); ++i) {
                owners.push_back({index, &attempt, i});
                requests.push_back(attempt.requests()[i]);
                if (job_.kind == Job::Kind::Typed) requests.back().drafts = leg.place.typed[index];
            }
        }
    }
    const auto onResult = [&](std::size_t i, std::vector<Hypothesis> results) {
        const auto [index, attempt, request] = owners[i];
        attempt->take(request, std::move(results));
        tasks.at(index).advance();
        if (tasks.at(index).isDone()) finishTask(tasks, index, leg);
    };
    SearchListener listener{onResult};
    if (std::exchange(isFirstSearch_, false) && job_.listener.onRoom && !job_.model.onward)
        listener.onRoom = [&](const SearchListener::Join& join) { takeLatecomers(tasks, owners, join, leg); };
    leg.place.searcher(leg.model).run(requests, searchOptions(stage, leg), listener, leg.stop);
}

void JobRun::finishTask(Tasks& tasks, std::size_t index, const Leg& leg) {
    leg.model.prepared().cache().requireWhole();
    auto task = tasks.extract(index);
    const auto translation = std::make_shared<Translation>(std::move(task.mapped().translation()));
    count(*translation, leg);
    keepDraft(index, task.mapped().draft(), leg);
    if (job_.useCache) leg.cache.insert(cacheKey(index, leg), translation);
    deliver(index, translation, leg);
}

Tokens JobRun::encodeLine(const Tokenizer& tokenizer, std::string_view text, std::size_t index,
                          const Model& model, const char* side) const {
    const auto most = static_cast<std::size_t>(model.mostTextTokens());
    if (text.size() <= most * mostBytesPerToken)
        if (Tokens tokens = tokenizer.encode(text); tokens.size() <= most) return tokens;
    const auto line =
        job_.firstLine + std::ranges::count(std::string_view(job_.text).substr(0, spans_[index].begin), '\n');
    throw Error("{}, line {}: the {} is longer than the {} tokens that the model takes at once", job_.origin,
                line, side, most);
}

SearchRequest JobRun::rawRequestFor(std::size_t index, const Leg& leg) const {
    const Model& model = leg.model;
    const ModelSpec& spec = model.weights().spec;
    SearchRequest request =
        model.requestFor(encodeLine(model.sourceTokenizer(), sourceOf(index, leg), index, model, "source"));
    if (job_.targets) {
        request.forced =
            encodeLine(model.targetTokenizer(), (*job_.targets)[index], index, model, "translation");
        request.forced.push_back(spec.endToken);
        request.mostTokens = static_cast<int>(request.forced.size());
    } else if (job_.options.fixedLength > 0) {
        request.leastTokens = request.mostTokens = job_.options.fixedLength;
    }
    return request;
}

SearchOptions JobRun::searchOptions(TaskStage stage, const Leg& leg) const {
    const TranslationOptions& options = job_.options;
    const int results = stage == TaskStage::Choices ? options.beam : options.alternatives + 1;
    return {.beam = usesBeam(stage) ? std::max(options.beam, results) : 1,
            .results = results,
            .prune = !leg.model.exact(),
            .screen = leg.place.isOnGpu() ? nullptr : leg.model.screen(),
            .shortlist = leg.model.shortlist(),
            .batch = options.batch,
            .watchedHeads = options.raw ? std::span<const int>() : leg.model.calibration().heads};
}

std::string JobRun::cacheKey(std::size_t index, const Leg& leg) const {
    const TranslationOptions options = optionsFor(index, leg);
    return fmt::format("{} {}\n{} {} {} {} {} {}\n{}", leg.model.identity(), leg.place.isOnGpu(),
                       static_cast<int>(options.search), options.beam, options.alternatives,
                       options.fixedLength, options.numberStyle.identity(),
                       options.glossary ? options.glossary->identity() : "", sourceOf(index, leg));
}

void JobRun::count(const Translation& translation, const Leg& leg) {
    report_.sentences += &leg.model == &job_.model.last() ? 1 : 0;
    report_.sourceTokens += translation.sourceTokens;
    report_.targetTokens += std::ssize(translation.hypothesis.tokens);
}

void JobRun::keepDraft(std::size_t index, const Hypothesis& draft, const Leg& leg) const {
    if (job_.kind != Job::Kind::Typed) return;
    auto& earlier = leg.place.typed[index];
    std::erase(earlier, draft);
    earlier.insert(earlier.begin(), draft);
    if (earlier.size() > mostDrafts) earlier.pop_back();
}

bool JobRun::isDone(std::size_t index, const Leg& leg) const {
    return done_[index] || (!leg.isOnward && halfway_.contains(index));
}

std::string_view JobRun::sourceOf(std::size_t index, const Leg& leg) const {
    if (index >= spans_.size()) return latecomers_[index - spans_.size()];
    return leg.isOnward ? halfway_.at(index)->text : spans_[index].in(job_.text);
}

/// The first model of two puts in the glossary's translations, and the second keeps them as they are.
TranslationOptions JobRun::optionsFor(std::size_t index, const Leg& leg) const {
    TranslationOptions options = job_.options;
    if (leg.isOnward) options.numberStyle = {};
    if (!leg.isOnward || !options.glossary) return options;
    std::vector<Term> placed;
    for (const TermMatch& match : options.glossary->find(composed(spans_[index].in(job_.text))))
        placed.push_back({match.term->target.empty() ? match.term->source : match.term->target});
    options.glossary =
        placed.empty() ? nullptr : std::make_shared<Glossary>(std::move(placed), leg.model.direction().from);
    return options;
}

void JobRun::deliver(std::size_t index, const SharedTranslation& translation, const Leg& leg) {
    if (job_.model.onward && !leg.isOnward) {
        halfway_[index] = translation;
        return;
    }
    const auto first = halfway_.extract(index);
    done_[index] = true;
    if (job_.listener.onSentence)
        job_.listener.onSentence(
            id_, index,
            first ? std::make_shared<Translation>(chain(*first.mapped(), *translation)) : translation);
}

}  // namespace dragoman
