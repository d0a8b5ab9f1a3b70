#pragma once

#include <QThreadPool>
#include <QTimer>
#include <map>

#include "engine/support/folders.h"

namespace dragoman::gui {

/// What the window looked like and held. It is written soon after each change, so that a crash loses little.
class WindowState : public QObject {
    Q_OBJECT

public:
    static constexpr qsizetype maxCharacters = 2'000'000;

    struct Values {
        QByteArray geometry;
        QString page;
        QString text;
        std::map<std::string, QStringList> unfinishedDocuments;  // by the id of their project
        QString compareText;

        bool operator==(const Values&) const = default;
    };

    explicit WindowState(const Folders& folders);
    ~WindowState() override {
        if (saving_.isActive()) save();
    }

    const Values& values() const { return values_; }
    void change(const std::function<void(Values&)>& edit);

Q_SIGNALS:
    void failed(const QString& message);

private:
    void save();

    std::filesystem::path file_;
    Values values_;
    // After the start, only `writer_` touches these two.
    bool isUnreadable_ = false;
    bool hasFailed_ = false;
    QTimer saving_;
    QThreadPool writer_;
};

}  // namespace dragoman::gui
