#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <QTimer>

#include "engine/service/translator.h"

namespace dragoman::gui {

/// What a job has produced since its last news.
struct TranslationNews {
    std::shared_ptr<const std::string> source;
    std::optional<std::vector<Segment>> spans;  // in the first news only
    std::vector<std::pair<std::size_t, SharedTranslation>> sentences;
    std::optional<JobReport> report;  // in the last news only
};

/// Brings its newest job's results to the window's thread, in few and large deliveries. Nothing of an
/// older job gets through.
class LiveTranslation : public QObject {
    Q_OBJECT

public:
    explicit LiveTranslation(Translator& translator);
    ~LiveTranslation() override { cancel(); }

    void start(Job job);
    void cancel();
    bool isHeldUp() const { return isRunning() && translator_.isPaused(); }
    bool isRunning() const { return inbox_ != nullptr; }

Q_SIGNALS:
    void arrived(const dragoman::gui::TranslationNews& news);

private:
    struct Inbox {
        std::mutex mutex;
        TranslationNews news;
    };

    void deliver();

    Translator& translator_;
    JobId job_ = 0;
    std::shared_ptr<Inbox> inbox_;
    QElapsedTimer sinceDelivery_;
    QTimer timer_;
};

}  // namespace dragoman::gui
