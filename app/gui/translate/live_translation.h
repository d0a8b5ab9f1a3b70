#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <QTimer>
#include <set>

#include "app/gui/parts/worker.h"
#include "engine/api/translator.h"
#include "engine/document_jobs/recall.h"

namespace dragoman::gui {

/// What a job has produced since its last news.
struct TranslationNews {
    std::shared_ptr<const std::string> source;
    std::optional<std::vector<Segment>> spans;  // in the first news only
    std::size_t words = 0;                      // of the source, with the spans
    std::vector<std::pair<std::size_t, SharedTranslation>> sentences;
    std::set<std::size_t> remembered;  // those of them that are from the memory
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
    /// The translation memory whose sentences take the place of the model's.
    struct Memory {
        Folders folders;
        Direction direction;
    };

    LiveTranslation();

    /// The text is split on another thread, and becomes the job's segments.
    void start(Translator translator, std::string text, Job job, std::optional<Memory> memory = {});
    /// For a job that has its segments.
    void start(const Translator& translator, Job job);
    void cancel();
    bool isRunning() const { return news_.source != nullptr; }

Q_SIGNALS:
    void arrived(const dragoman::gui::TranslationNews& news);
    void noticed(const QString& message);

private:
    void fail(const QString& message);
    void poll();
    void deliver();

    TranslationNews news_;
    std::shared_ptr<JobHandle> job_;
    std::map<std::size_t, Remembered> remembered_;
    QElapsedTimer sinceDelivery_;
    QTimer timer_;
    Worker splitter_;
};

}  // namespace dragoman::gui
