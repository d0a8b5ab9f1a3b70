#include "app/gui/settings/store_control.h"

#include <QBoxLayout>

#include "app/gui/parts/wording.h"
#include "engine/storage/sentence_store.h"

namespace dragoman::gui {

StoreControl::StoreControl(Folders folders) : QPushButton(tr("Clear")), folders_(std::move(folders)) {
    setObjectName("clearStore");
    connect(this, &QPushButton::clicked, this,
            [this] { measureAfter([this] { SentenceStore::clear(folders_); }); });
}

void StoreControl::showEvent(QShowEvent* event) {
    QPushButton::showEvent(event);
    measureAfter([] {});
}

void StoreControl::measureAfter(const std::function<void()>& work) {
    const auto show = [this](const QString& label, const QString& detail) {
        setEnabled(!detail.isEmpty());
        setText(label);
        setToolTip(detail.isEmpty() ? "" : "<p>" + detail.toHtmlEscaped());
    };
    worker_.start(
        [this, work, show](const Progress&) -> Worker::Continuation {
            work();
            return [show, size = SentenceStore::sizeIn(folders_)] {
                size.sentences == 0 ? show(tr("Nothing to clear"), {})
                                    : show(tr("Clear %1").arg(sizeText(size.bytes)),
                                           counted(static_cast<qsizetype>(size.sentences), Noun::Sentence));
            };
        },
        [show](const QString& message) { show(tr("Clear"), message); });
}

}  // namespace dragoman::gui
