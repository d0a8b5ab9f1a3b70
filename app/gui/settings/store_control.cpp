#include "app/gui/settings/store_control.h"

#include <QBoxLayout>
#include <QCheckBox>

#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"
#include "engine/storage/sentence_store.h"

namespace dragoman::gui {

StoreControl::StoreControl(SettingsStore& settings, Folders folders)
    : folders_(std::move(folders)), clear_(new QPushButton(tr("Clear"))) {
    auto* keep = new QCheckBox(tr("Keep"));
    keep->setObjectName("storeSentences");
    keep->setAccessibleName(tr("Keep the sentences of documents"));
    keep->setChecked(settings.current().storesSentences);
    clear_->setObjectName("clearStore");
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(keep, 1);
    layout->addWidget(clear_);
    setFocusProxy(keep);
    connect(keep, &QCheckBox::toggled, &settings, [&settings](bool isOn) {
        settings.change([&](Settings& changed) { changed.storesSentences = isOn; });
    });
    connect(clear_, &QPushButton::clicked, this,
            [this] { measureAfter([this] { SentenceStore::clear(folders_); }); });
}

void StoreControl::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    measureAfter([] {});
}

void StoreControl::measureAfter(const std::function<void()>& work) {
    const auto show = [this](const QString& label, const QString& detail) {
        clear_->setEnabled(!detail.isEmpty());
        clear_->setText(label);
        clear_->setToolTip(detail.isEmpty() ? "" : "<p>" + detail.toHtmlEscaped());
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
