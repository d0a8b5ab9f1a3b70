#include "app/gui/translate/live_translation.h"

#include "app/gui/parts/wording.h"
#include "engine/document_jobs/corrections.h"
#include "engine/metrics/differences.h"
#include "platform/error.h"
#include "platform/files.h"

namespace dragoman::gui {
namespace {

constexpr int pollMilliseconds = 4;
// A job that ends within this time arrives whole, so typing does not flash through half-done states.
constexpr int deliveryMilliseconds = 150;
constexpr int streamingMilliseconds = 40;

std::map<std::size_t, Remembered> recallAll(std::string_view text, std::span<const Segment> spans,
                                            const LiveTranslation::Memory& where,
                                            const Progress& progress) try {
    std::map<std::size_t, Remembered> found;
    if (spans.empty() || !fs::exists(TranslationMemory::fileIn(where.folders))) return found;
    TranslationMemory memory(where.folders);
    for (std::size_t i = 0; i < spans.size() && !progress.stop.stop_requested(); ++i)
        if (auto own = recall(memory, where.direction, spans[i].in(text))) found[i] = std::move(*own);
    return found;
} catch (const FileError& error) {
    progress.notice(fmt::format("the translation memory is not used: {}", error.what()));
    return {};
}

}  // namespace

LiveTranslation::LiveTranslation() {
    timer_.setInterval(pollMilliseconds);
    connect(&timer_, &QTimer::timeout, this, &LiveTranslation::poll);
    connect(&splitter_, &Worker::noticed, this, &LiveTranslation::noticed);
}

void LiveTranslation::start(Translator translator, std::string text, Job job, std::optional<Memory> memory) {
    cancel();
    news_.source = std::make_shared<std::string>(std::move(text));
    sinceDelivery_.start();
    splitter_.start(
        [this, translator = std::move(translator), source = news_.source, job = std::move(job),
         memory = std::move(memory)](const Progress& progress) mutable -> Worker::Continuation {
            job.stop = progress.stop;
            std::vector<Segment> spans = translator.split(*source, job);
            job.add(*source, spans);
            const auto handle = std::make_shared<JobHandle>(translator.submit(std::move(job)));
            auto remembered =
                memory ? recallAll(*source, spans, *memory, progress) : std::map<std::size_t, Remembered>();
            return [this, spans = std::move(spans), handle, remembered = std::move(remembered),
                    words = countWords(*source)] {
                news_.spans = spans;
                news_.words = words;
                remembered_ = remembered;
                job_ = handle;
                timer_.start();
            };
        },
        std::bind_front(&LiveTranslation::fail, this));
}

void LiveTranslation::start(const Translator& translator, Job job) {
    cancel();
    news_.source = std::make_shared<std::string>();
    sinceDelivery_.start();
    try {
        job_ = std::make_shared<JobHandle>(translator.submit(std::move(job)));
        timer_.start();
    } catch (const std::exception& error) {
        fail(asSentence(messageOf(error)));
    }
}

void LiveTranslation::fail(const QString& message) {
    news_.failure = message;
    deliver();
}

void LiveTranslation::cancel() {
    splitter_.stop();
    job_.reset();
    remembered_.clear();
    news_ = {};
    timer_.stop();
}

void LiveTranslation::poll() {
    const bool hasEnded = job_->waitFor({});
    for (auto& [index, text] : job_->takeProvisional()) news_.provisional[index] = std::move(text);
    if (!hasEnded &&
        sinceDelivery_.elapsed() < (news_.provisional.empty() ? deliveryMilliseconds : streamingMilliseconds))
        return;
    news_.sentences = job_->takeFinished();
    for (auto& [index, translation] : news_.sentences) {
        const auto own = remembered_.find(index);
        if (own == remembered_.end() || own->second.isRefutedBy(translation->text)) continue;
        translation = std::make_shared<Translation>(corrected(own->second.text, translation.get()));
        news_.remembered.insert(index);
    }
    try {
        if (hasEnded) news_.report = job_->wait();
    } catch (const std::exception& error) {
        news_.failure = asSentence(messageOf(error));
    }
    deliver();
}

void LiveTranslation::deliver() {
    const TranslationNews news = std::exchange(news_, {.source = news_.source});
    sinceDelivery_.start();
    if (news.isLast()) cancel();
    if (news.spans || news.isLast() || !news.sentences.empty() || !news.provisional.empty())
        Q_EMIT arrived(news);
}

}  // namespace dragoman::gui
