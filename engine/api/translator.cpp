#include "engine/api/translator.h"

#include "engine/api/errors.h"
#include "engine/support/stopwatch.h"
#include "engine/text/unicode.h"
#include "platform/error.h"

namespace dragoman {
namespace {

// About a paragraph. Each alternative counts its text again.
constexpr std::size_t maxShortRequestBytes = 1024;
constexpr std::size_t maxContextBytes = 2000;

void requireText(std::string_view text, const std::string& origin, std::size_t firstLine) try {
    requireUtf8(text, origin, firstLine);
} catch (const Error& error) {
    throw BadInput(error.what());
}

}  // namespace

std::vector<Segment> Translator::split(std::string_view text, const Job& job) const {
    requireText(text, job.origin, job.firstLine);
    std::vector<Segment> spans;
    if (job.options.raw)
        for (const TextSpan& line : splitLines(text)) spans.push_back({line});
    else
        spans = splitSegments(text, {direction(), job.options.lineBreaks,
                                     [this](std::string_view part) { return model_->fits(part); }, job.stop});
    if (job.stop.stop_requested()) throw Cancelled();
    return spans;
}

std::string Translator::contextAfter(std::span<const std::string_view> segments,
                                     const TranslationOptions& options) const {
    const std::optional<int> usual = info_.abilities.usualContext;
    const std::size_t count = usual && !options.raw ? options.context.value_or(*usual) : 0;
    std::string context;
    for (auto each = segments.rbegin();
         each != segments.rbegin() + static_cast<std::ptrdiff_t>(std::min(count, segments.size())) &&
         context.size() + each->size() < maxContextBytes;
         ++each)
        context.insert(0, context.empty() ? "" : " ").insert(0, *each);
    return context;
}

JobHandle Translator::submit(Job job) const {
    return {std::move(job), std::bind_front(&Translator::start, this)};
}

void Translator::start(Job job, JobListener listener) const {
    std::vector<std::string_view> before(job.earlier.begin(), job.earlier.end());
    std::vector<std::string_view> texts;
    std::size_t bytes = 0;
    for (SegmentInput& segment : job.segments) {
        segment.position = texts.size();
        requireText(texts.emplace_back(segment.text), job.origin, job.firstLine + segment.position);
        if (segment.typed) requireText(*segment.typed, job.origin, job.firstLine + segment.position);
        bytes += segment.text.size();
        if (segment.startsText) before.clear();
        if (!job.isExcerpt) segment.context = contextAfter(before, job.options);
        before.emplace_back(segment.text);
    }
    if (!job.options.raw && !job.isExcerpt)
        job.options.numberStyle = NumberStyle::of(texts, direction().from);
    if (job.priority == Priority::Request && bytes * (1 + job.options.alternatives) > maxShortRequestBytes)
        job.priority = Priority::LongRequest;
    model_->start(std::move(job), std::move(listener));
}

TranslatedText Translator::run(Job job) const {
    TranslatedText result{.sentences = std::vector<SharedTranslation>(job.segments.size())};
    JobHandle handle = submit(std::move(job));
    result.report = handle.wait();
    for (auto& [index, translation] : handle.takeFinished()) result.sentences[index] = std::move(translation);
    return result;
}

TranslatedText Translator::translate(std::string_view text, Job job) const {
    const Stopwatch stopwatch;
    std::vector<Segment> spans = split(text, job);
    job.add(text, spans);
    TranslatedText result = run(std::move(job));
    result.spans = std::move(spans);
    result.report.seconds = stopwatch.seconds();
    return result;
}

}  // namespace dragoman
