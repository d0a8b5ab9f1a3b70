#include "app/gui/translate/live_translation.h"

#include "app/gui/parts/wording.h"
#include "platform/error.h"

namespace dragoman::gui {
namespace {

constexpr int pollMilliseconds = 4;
// A job that ends within this time arrives whole, so typing does not flash through half-done states.
constexpr int deliveryMilliseconds = 150;
constexpr int streamingMilliseconds = 40;

}  // namespace

LiveTranslation::LiveTranslation() {
    timer_.setInterval(pollMilliseconds);
    connect(&timer_, &QTimer::timeout, this, &LiveTranslation::poll);
}

void LiveTranslation::start(Translator translator, std::string text, Job job, Splitting splitting) {
    cancel();
    news_.source = std::make_shared<std::string>(std::move(text));
    sinceDelivery_.start();
    splitter_.start(
        [this, translator = std::move(translator), source = news_.source, job = std::move(job),
         splitting](const Progress& progress) mutable -> Worker::Continuation {
            job.stop = progress.stop;
            auto spans = splitting == Splitting::None ? std::vector<Segment>{{{0, source->size()}}}
                                                      : translator.split(*source, job);
            job.add(*source, spans);
            return [this, spans = std::move(spans),
                    handle = std::make_shared<JobHandle>(translator.submit(std::move(job)))] {
                news_.spans = spans;
                job_ = handle;
                timer_.start();
            };
        },
        [this](const QString& message) {
            news_.failure = message;
            deliver();
        });
}

void LiveTranslation::cancel() {
    splitter_.stop();
    job_.reset();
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
