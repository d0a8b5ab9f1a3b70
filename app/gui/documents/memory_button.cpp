#include "app/gui/documents/memory_button.h"

#include <QFileDialog>

#include "app/gui/parts/style.h"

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
    setEnabled(false);
    const auto say = [this](const Notice& notice) {
        setEnabled(true);
        Q_EMIT noticed(notice);
    };
    worker_.start(
        [news, work, say, folders = folders_](const Progress&) -> Worker::Sequel {
            TranslationMemory memory(folders);
            return [say, text = news.arg(counted(static_cast<qsizetype>(work(memory)), Noun::Translation))] {
                say({.text = text, .isGoodNews = true});
            };
        },
        [say](const QString& message) { say({message}); });
}

}  // namespace dragoman::gui
