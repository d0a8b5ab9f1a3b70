#include "engine/service/job_run.h"

#include "engine/support/stopwatch.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// Sentences are sorted by length within a range. Typed text starts with short ranges, to fill in from the
// top.
constexpr std::size_t firstTypedRange = 8;
constexpr std::size_t longestTypedRange = 256;
constexpr std::size_t longestRange = 4096;
// A translation often returns to a wording that it had a few words ago.
constexpr std::size_t mostDrafts = 4;
// No piece is this long, so a line over this many bytes a token is refused without being read.
constexpr std::size_t mostBytesPerToken = 256;

bool deservesBeam(const Translation& translation) {
    return std::ranges::any_of(translation.flags,
                               [](Flag flag) { return flag == Flag::CutOff || flag == Flag::Empty; });
}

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
        translateRange(begin, end, searcher, memory, stop);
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
    // Half the model's limit, since the translation may need more tokens than the source.
    const auto fits = [&, most = model.mostTextTokens() / 2](std::string_view part) {
        return std::ssize(part) < most / 2 || std::ssize(model.sourceTokenizer().encode(part)) <= most;
    };
    auto spans = job_.options.raw ? splitLines(job_.text)
                                  : splitSentences(job_.text, {model.direction().from, fits, stop});
    if (stop.stop_requested()) return;
    if (job_.targets && job_.targets->size() != spans.size())
        throw Error("{} has {} lines, but there are {} translations", job_.origin, spans.size(),
                    job_.targets->size());
    spans_ = std::move(spans);
    done_.assign(spans_.size(), false);
    isSplit_ = true;
    if (job_.listener.onSplit) job_.listener.onSplit(id_, spans_);
}

void JobRun::translateRange(std::size_t begin, std::size_t end, Searcher& searcher, EngineMemory& memory,
                            const std::stop_token& stop) {
    const TranslationOptions& options = job_.options;
    const bool useCache = job_.useCache && !options.raw;
    Work work;
    for (std::size_t index = begin; index < end && !stop.stop_requested(); ++index) {
        if (done_[index]) continue;
        SharedTranslation known = useCache ? memory.cache.find(cacheKey(index)) : nullptr;
        if (!job_.targets && trimmed(spans_[index].in(job_.text)).empty())
            known = std::make_shared<Translation>();
        if (known) {
            deliver(index, known, memory);
            continue;
        }
        work.sentences.push_back(index);
        work.requests.push_back(requestFor(index, memory));
    }

    bool withBeam = options.search == SearchMode::Beam || options.alternatives > 0;
    while (!work.requests.empty()) {
        Work retries;
        const auto onResult = [&](std::size_t i, std::vector<Hypothesis> results) {
            const auto translation =
                std::make_shared<Translation>(translationFrom(work.requests[i], std::move(results)));
            if (!withBeam && options.search == SearchMode::Auto && deservesBeam(*translation)) {
                retries.sentences.push_back(work.sentences[i]);
                retries.requests.push_back(work.requests[i]);
                return;
            }
            report_.sentences += 1;
            report_.sourceTokens += translation->sourceTokens;
            report_.targetTokens += std::ssize(translation->hypothesis.tokens);
            if (useCache) memory.cache.insert(cacheKey(work.sentences[i]), translation);
            deliver(work.sentences[i], translation, memory);
        };
        searcher.run(work.requests, searchOptions(withBeam), {onResult}, stop);
        work = std::move(retries);
        withBeam = true;
    }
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

SearchRequest JobRun::requestFor(std::size_t index, const EngineMemory& memory) const {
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
    } else if (job_.kind == Job::Kind::Typed) {
        for (const SharedTranslation& earlier : memory.typed[index])
            request.drafts.push_back(earlier->hypothesis);
    }
    return request;
}

SearchOptions JobRun::searchOptions(bool withBeam) const {
    const TranslationOptions& options = job_.options;
    const int results = options.alternatives + 1;
    return {.beam = withBeam ? std::max(options.beam, results) : 1,
            .results = results,
            .prune = !job_.model->exact(),
            .screen = job_.model->screen(),
            .batch = options.batch};
}

Translation JobRun::translationFrom(const SearchRequest& request, std::vector<Hypothesis> results) const {
    const Model& model = *job_.model;
    const Tokenizer& target = model.targetTokenizer();
    Translation translation{.hypothesis = std::move(results.front()),
                            .sourceTokens = std::ssize(request.source)};
    const Tokens& tokens = translation.hypothesis.tokens;
    translation.text = target.decode(tokens);
    for (const Hypothesis& other : std::span(results).subspan(1))
        translation.alternatives.push_back({target.decode(other.tokens), other.mean()});
    if (job_.options.raw) return translation;

    if (tokens.back() != model.weights().spec.endToken) translation.flags.push_back(Flag::CutOff);
    if (translation.text.empty()) translation.flags.push_back(Flag::Empty);
    if (std::ranges::count(request.source, model.sourceTokenizer().unknownToken()) > 0)
        translation.flags.push_back(Flag::UnknownInSource);
    if (std::ranges::count(tokens, target.unknownToken()) > 0)
        translation.flags.push_back(Flag::UnknownInTarget);
    return translation;
}

std::string JobRun::cacheKey(std::size_t index) const {
    const TranslationOptions& options = job_.options;
    return fmt::format("{}\n{} {} {} {}\n{}", job_.model->identity(), static_cast<int>(options.search),
                       options.beam, options.alternatives, options.fixedLength, spans_[index].in(job_.text));
}

void JobRun::deliver(std::size_t index, const SharedTranslation& translation, EngineMemory& memory) {
    done_[index] = true;
    if (job_.kind == Job::Kind::Typed) {
        auto& earlier = memory.typed[index];
        std::erase(earlier, translation);
        earlier.insert(earlier.begin(), translation);
        if (earlier.size() > mostDrafts) earlier.pop_back();
    }
    if (job_.listener.onSentence) job_.listener.onSentence(id_, index, translation);
}

}  // namespace dragoman
