#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <QTimer>

#include "app/gui/parts/worker.h"
#include "engine/api/translator.h"

namespace dragoman::gui {

/// What a job has produced since its last news.
struct TranslationNews {
    std::shared_ptr<const std::string> source;
    std::optional<std::vector<Segment>> spans;  // in the first news only
    std::vector<std::pair<std::size_t, SharedTranslation>> sentences;
    std::map<std::size_t, std::string> provisional;
    // The last news has one of these.
    std::optional<JobReport> report;
    QString failure;

    bool isLast() const { return report || !failure.isEmpty(); }
};

/// Brings its newest job's results to the window's thread, in few and large deliveries. Nothing of an
/// older job gets through.
class LiveTranslation : public QObject {
    Q_OBJECT

public:
    enum class Splitting { IntoSentences, None };

    LiveTranslation();

    /// The text is split on another thread, and becomes the job's segments.
    void start(Translator translator, std::string text, Job job,
               Splitting splitting = Splitting::IntoSentences);
    void cancel();
    bool isRunning() const { return news_.source != nullptr; }

Q_SIGNALS:
    void arrived(const dragoman::gui::TranslationNews& news);

private:
    void poll();
    void deliver();

    TranslationNews news_;
    std::shared_ptr<JobHandle> job_;
    QElapsedTimer sinceDelivery_;
    QTimer timer_;
    Worker splitter_;
};

}  // namespace dragoman::gui
