#include "app/gui/translate/live_translation.h"

namespace dragoman::gui {
namespace {

constexpr int pollMilliseconds = 4;
// A job that ends within this time arrives whole, so typing does not flash through half-done states.
constexpr int deliveryMilliseconds = 150;

}  // namespace

LiveTranslation::LiveTranslation(Translator& translator) : translator_(translator) {
    timer_.setInterval(pollMilliseconds);
    connect(&timer_, &QTimer::timeout, this, &LiveTranslation::deliver);
}

void LiveTranslation::start(Job job) {
    cancel();
    // Each job writes to an inbox of its own, which is all that it can reach of the window.
    const auto inbox = inbox_ = std::make_shared<Inbox>();
    inbox->news.source = std::make_shared<std::string>(job.text);
    job.listener.onSplit = [inbox](JobId, const std::vector<Segment>& spans) {
        const std::lock_guard lock(inbox->mutex);
        inbox->news.spans = spans;
    };
    job.listener.onSentence = [inbox](JobId, std::size_t index, const SharedTranslation& sentence) {
        const std::lock_guard lock(inbox->mutex);
        inbox->news.sentences.emplace_back(index, sentence);
    };
    job.listener.onEnd = [inbox](JobId, const JobReport& report) {
        const std::lock_guard lock(inbox->mutex);
        inbox->news.report = report;
    };
    job_ = translator_.submit(std::move(job));
    sinceDelivery_.start();
    timer_.start();
}

void LiveTranslation::cancel() {
    if (inbox_) translator_.cancel(job_);
    inbox_.reset();
    timer_.stop();
}

void LiveTranslation::deliver() {
    TranslationNews news;
    {
        const std::lock_guard lock(inbox_->mutex);
        if (!inbox_->news.report && sinceDelivery_.elapsed() < deliveryMilliseconds) return;
        news = std::exchange(inbox_->news, {.source = inbox_->news.source});
    }
    sinceDelivery_.start();
    if (news.report) cancel();
    if (news.spans || news.report || !news.sentences.empty()) Q_EMIT arrived(news);
}

}  // namespace dragoman::gui
