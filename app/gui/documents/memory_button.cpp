#include "app/gui/documents/memory_button.h"

#include <QFileDialog>

#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"

namespace dragoman::gui {

MemoryButton::MemoryButton(Folders folders)
    : QPushButton(tr("Translation memory")), folders_(std::move(folders)) {
    setObjectName("translationMemory");
    setToolTip(tr("Your corrections and imported translations, which documents take over"));
    auto* menu = new QMenu(this);
    menu->addAction(tr("Import TMX…"), this, [this] {
        const QString file = QFileDialog::getOpenFileName(this, tr("Import a translation memory"), {},
                                                          tr("TMX (*.tmx);;All files (*)"));
        if (!file.isEmpty()) importFrom(file);
    });
    menu->addAction(tr("Export TMX…"), this, [this] {
        const QString file = QFileDialog::getSaveFileName(this, tr("Export the translation memory"),
                                                          "memory.tmx", tr("TMX (*.tmx)"));
        if (!file.isEmpty()) exportTo(file);
    });
    menu->addSeparator();
    menu->addAction(tr("Forget all…"), this, [this] {
        Q_EMIT noticed({tr("All your corrections and imported translations would be lost, unless you have "
                           "exported them."),
                        tr("Forget them"), [this] {
                            run(tr("Forgot %1."), [](TranslationMemory& memory) { return memory.clear(); });
                        }});
    });
    setMenu(menu);
}

void MemoryButton::importFrom(const QString& file) {
    run(tr("Imported %1."),
        [path = pathOf(file)](TranslationMemory& memory) { return memory.importTmx(path); });
}

void MemoryButton::exportTo(const QString& file) {
    run(tr("Exported %1."),
        [path = pathOf(file)](TranslationMemory& memory) { return memory.exportTmx(path); });
}

void MemoryButton::run(const QString& news, const std::function<std::size_t(TranslationMemory&)>& work) {
    waiting_.push_back({news, work});
    if (waiting_.size() == 1) runNext();
}

void MemoryButton::runNext() {
    setEnabled(false);
    const auto say = [this](const Notice& notice) {
        waiting_.pop_front();
        reports_ += notice.text;
        wentWell_ = wentWell_ && notice.isGoodNews;
        if (!waiting_.empty()) return runNext();
        setEnabled(true);
        Q_EMIT noticed(
            {.text = std::exchange(reports_, {}).join('\n'), .isGoodNews = std::exchange(wentWell_, true)});
    };
    worker_.start(
        [task = waiting_.front(), say, folders = folders_](const Progress&) -> Worker::Continuation {
            TranslationMemory memory(folders);
            return [say, text = task.news.arg(
                             counted(static_cast<qsizetype>(task.work(memory)), Noun::Translation))] {
                say({.text = text, .isGoodNews = true});
            };
        },
        [say](const QString& message) { say({message}); });
}

}  // namespace dragoman::gui
