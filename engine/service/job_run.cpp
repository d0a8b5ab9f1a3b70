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
    seconds += other.seconds;
    sentences += other.sentences;
    sourceTokens += other.sourceTokens;
    targetTokens += other.targetTokens;
    profile.add(other.profile);
}

bool JobRun::proceed(Searcher& searcher, EngineMemory& memory, const std::stop_token& stop) {
    const Stopwatch stopwatch;
    const bool typed = job_.kind == Job::Kind::Typed;
    report_.device = searcher.backend().description();
    if (!isSplit_) split(stop);
    if (typed && isSplit_) memory.typed.resize(std::max(memory.typed.size(), spans_.size()));
    std::size_t length = typed ? firstTypedRange : longestRange;
    for (std::size_t begin = 0; begin < spans_.size() && !stop.stop_requested();) {
        const std::size_t end = std::min(begin + length, spans_.size());
        const Tools tools{searcher, memory, stop};
        job_.options.raw ? translateRaw(begin, end, tools) : translateChecked(begin, end, tools);
        begin = end;
        if (typed) length = std::min(2 * length, longestTypedRange);
    }
    report_.seconds += stopwatch.seconds();
    report_.profile.add(searcher.takeProfile());
    return isSplit_ && std::find(done_.begin(), done_.end(), false) == done_.end();
}

void JobRun::end(JobReport::Outcome outcome, std::string error) {
    report_.outcome = outcome;
    report_.error = std::move(error);
    if (job_.listener.onEnd) job_.listener.onEnd(id_, report_);
}

void JobRun::split(const std::stop_token& stop) {
    requireUtf8(job_.text, job_.origin, job_.firstLine);
    const Model& model = *job_.model;
    std::vector<Segment> spans;
    if (job_.options.raw)
        for (const TextSpan& line : splitLines(job_.text)) spans.push_back({line});
    else if (job_.isOneSegment)
        spans.push_back({{0, job_.text.size()}});
    else
        spans =
            splitSegments(job_.text, {model.direction(), job_.options.lineBreaks,
                                      [&](std::string_view part) { return fitsModel(part, model); }, stop});
    if (stop.stop_requested()) return;
    if (job_.targets && job_.targets->size() != spans.size())
        throw Error("{} has {} lines, but there are {} translations", job_.origin, spans.size(),
                    job_.targets->size());
    spans_ = std::move(spans);
    done_.assign(spans_.size(), false);
    isSplit_ = true;
    if (job_.listener.onSplit) job_.listener.onSplit(id_, spans_);
}

void JobRun::translateRaw(std::size_t begin, std::size_t end, const Tools& tools) {
    std::vector<std::size_t> lines;
    std::vector<SearchRequest> requests;
    for (std::size_t index = begin; index < end && !tools.stop.stop_requested(); ++index) {
        if (done_[index]) continue;
        if (!job_.targets && trimmed(spans_[index].in(job_.text)).empty()) {
            deliver(index, std::make_shared<Translation>());
            continue;
        }
        lines.push_back(index);
        requests.push_back(rawRequestFor(index));
        if (job_.kind == Job::Kind::Typed) requests.back().drafts = tools.memory.typed[index];
    }
    const Tokenizer& target = job_.model->targetTokenizer();
    const auto onResult = [&](std::size_t i, std::vector<Hypothesis> results) {
        Translation translation{.text = target.decode(results.front().tokens),
                                .hypothesis = std::move(results.front()),
                                .sourceTokens = std::ssize(requests[i].source)};
        for (const Hypothesis& other : std::span(results).subspan(1))
            translation.alternatives.push_back({target.decode(other.tokens), other.mean()});
        count(translation);
        keepDraft(lines[i], translation.hypothesis, tools.memory);
        deliver(lines[i], std::make_shared<Translation>(std::move(translation)));
    };
    const bool withBeam = job_.options.search == SearchMode::Beam || job_.options.alternatives > 0;
    tools.searcher.run(requests,
                       searchOptions(withBeam ? SentenceTask::Stage::Beam : SentenceTask::Stage::Greedy),
                       {onResult}, tools.stop);
}

void JobRun::translateChecked(std::size_t begin, std::size_t end, const Tools& tools) {
    Tasks tasks;
    for (std::size_t index = begin; index < end && !tools.stop.stop_requested(); ++index) {
        if (done_[index]) continue;
        if (const SharedTranslation known =
                job_.useCache ? tools.memory.cache.find(cacheKey(index)) : nullptr)
            deliver(index, known);
        else if (tasks.try_emplace(index, spans_[index].in(job_.text), *job_.model, job_.options)
                     .first->second.isDone())
            finishTask(tasks, index, tools.memory);
    }
    while (!tasks.empty() && !tools.stop.stop_requested()) runRound(tasks, tools);
}

/// Runs every open attempt of the earliest stage, so that the retries of each later one come in one batch.
void JobRun::runRound(Tasks& tasks, const Tools& tools) {
    const auto stage = std::ranges::min_element(tasks, {}, [](const auto& each) {
                           return each.second.stage();
                       })->second.stage();
    std::vector<std::tuple<std::size_t, Attempt*, std::size_t>> owners;  // sentence, attempt and its request
    std::vector<SearchRequest> requests;
    for (auto& [index, task] : tasks) {
        if (task.stage() != stage) continue;
        for (Attempt& attempt : task.attempts()) {
            for (std::size_t i = 0; i < attempt.requests().size(); ++i) {
                owners.emplace_back(index, &attempt, i);
                requests.push_back(attempt.requests()[i]);
                if (job_.kind == Job::Kind::Typed) requests.back().drafts = tools.memory.typed[index];
            }
        }
    }
    const auto onResult = [&](std::size_t i, std::vector<Hypothesis> results) {
        const auto [index, attempt, request] = owners[i];
        attempt->take(request, std::move(results));
        tasks.at(index).advance();
        if (tasks.at(index).isDone()) finishTask(tasks, index, tools.memory);
    };
    tools.searcher.run(requests, searchOptions(stage), {onResult}, tools.stop);
}

void JobRun::finishTask(Tasks& tasks, std::size_t index, EngineMemory& memory) {
    auto task = tasks.extract(index);
    const auto translation = std::make_shared<Translation>(std::move(task.mapped().translation()));
    count(*translation);
    keepDraft(index, task.mapped().draft(), memory);
    if (job_.useCache) memory.cache.insert(cacheKey(index), translation);
    deliver(index, translation);
}

Tokens JobRun::encodeLine(const Tokenizer& tokenizer, std::string_view text, std::size_t index,
                          const char* side) const {
    const auto most = static_cast<std::size_t>(job_.model->mostTextTokens());
    if (text.size() <= most * mostBytesPerToken)
        if (Tokens tokens = tokenizer.encode(text); tokens.size() <= most) return tokens;
    const auto line =
        job_.firstLine + std::ranges::count(std::string_view(job_.text).substr(0, spans_[index].begin), '\n');
    throw Error("{}, line {}: the {} is longer than the {} tokens that the model takes at once", job_.origin,
                line, side, most);
}

SearchRequest JobRun::rawRequestFor(std::size_t index) const {
    const Model& model = *job_.model;
    const ModelSpec& spec = model.weights().spec;
    SearchRequest request =
        model.requestFor(encodeLine(model.sourceTokenizer(), spans_[index].in(job_.text), index, "source"));
    if (job_.targets) {
        request.forced = encodeLine(model.targetTokenizer(), (*job_.targets)[index], index, "translation");
        request.forced.push_back(spec.endToken);
        request.mostTokens = static_cast<int>(request.forced.size());
    } else if (job_.options.fixedLength > 0) {
        request.leastTokens = request.mostTokens = job_.options.fixedLength;
    }
    return request;
}

SearchOptions JobRun::searchOptions(SentenceTask::Stage stage) const {
    const TranslationOptions& options = job_.options;
    const int results = stage == SentenceTask::Stage::Choices ? options.beam : options.alternatives + 1;
    return {.beam = stage == SentenceTask::Stage::Greedy ? 1 : std::max(options.beam, results),
            .results = results,
            .prune = !job_.model->exact(),
            .screen = job_.model->screen(),
            .batch = options.batch,
            .watchedHeads = options.raw ? std::span<const int>() : job_.model->calibration().heads};
}

std::string JobRun::cacheKey(std::size_t index) const {
    const TranslationOptions& options = job_.options;
    return fmt::format("{}\n{} {} {} {} {}\n{}", job_.model->identity(), static_cast<int>(options.search),
                       options.beam, options.alternatives, options.fixedLength,
                       options.glossary ? options.glossary->identity() : "", spans_[index].in(job_.text));
}

void JobRun::count(const Translation& translation) {
    report_.sentences += 1;
    report_.sourceTokens += translation.sourceTokens;
    report_.targetTokens += std::ssize(translation.hypothesis.tokens);
}

void JobRun::keepDraft(std::size_t index, const Hypothesis& draft, EngineMemory& memory) const {
    if (job_.kind != Job::Kind::Typed) return;
    auto& earlier = memory.typed[index];
    std::erase(earlier, draft);
    earlier.insert(earlier.begin(), draft);
    if (earlier.size() > mostDrafts) earlier.pop_back();
}

void JobRun::deliver(std::size_t index, const SharedTranslation& translation) {
    done_[index] = true;
    if (job_.listener.onSentence) job_.listener.onSentence(id_, index, translation);
}

}  // namespace dragoman
