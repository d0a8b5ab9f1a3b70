#pragma once

#include <QPushButton>
#include <deque>

#include "app/gui/parts/notice_bar.h"
#include "app/gui/parts/worker.h"
#include "engine/storage/translation_memory.h"

namespace dragoman::gui {

/// Imports and exports the translation memory.
class MemoryButton : public QPushButton {
    Q_OBJECT

public:
    explicit MemoryButton(Folders folders);

    void importFrom(const QString& file);
    void exportTo(const QString& file);

Q_SIGNALS:
    void noticed(const dragoman::gui::Notice& notice);

private:
    struct Task {
        QString news;
        std::function<std::size_t(TranslationMemory&)> work;
    };

    /// `news` has a place for the number of translations that `work` returns.
    void run(const QString& news, const std::function<std::size_t(TranslationMemory&)>& work);
    void runNext();

    Folders folders_;
    std::deque<Task> waiting_;
    // Of the tasks that have ended since none waited.
    QStringList reports_;
    bool wentWell_ = true;
    Worker worker_;
};

}  // namespace dragoman::gui
