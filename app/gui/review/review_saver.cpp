#include "app/gui/review/review_saver.h"

#include "app/gui/parts/wording.h"

namespace dragoman::gui {

void ReviewSaver::finish() {
    writer_.waitForDone();
    if (unsaved_ > 0) Q_EMIT written(*last_, wasWritten_);
}

void ReviewSaver::save(const std::shared_ptr<DocumentTask>& task, const std::function<void()>& remember,
                       Replacing replacing) {
    ++unsaved_;
    last_ = task;
    task->planRewrite();
    Q_EMIT saving(tr("Saving…"));
    writer_.start([this, task, replacing, remember] {
        Notice notice;
        try {
            remember();
        } catch (const std::exception& error) {
            notice.text = tr("The correction is not remembered. %1 ").arg(asSentence(messageOf(error)));
        }
        bool isWritten = false;
        try {
            notice.text += task->rewrite(replacing);
            isWritten = true;
        } catch (const std::exception& error) {
            const bool isChanged = dynamic_cast<const ResultExists*>(&error) != nullptr;
            notice = {notice.text + tr("The correction is not in the file. %1")
                                        .arg(isChanged ? tr("Another program has changed %1.")
                                                             .arg(textOf(task->result().filename()))
                                                       : asSentence(messageOf(error))),
                      isChanged ? tr("Replace it, and keep a copy") : tr("Try again"),
                      [this, task, isChanged] {
                          save(
                              task, [] {}, isChanged ? Replacing::Allowed : Replacing::Refused);
                      }};
        }
        wasWritten_ = isWritten;
        QMetaObject::invokeMethod(this, [this, task, notice, isWritten] {
            Q_EMIT projects_.memoryChanged();
            if (--unsaved_ == 0 || task != last_) Q_EMIT written(*task, isWritten);
            if (unsaved_ == 0)
                Q_EMIT saving(isWritten ? tr("Saved to %1").arg(textOf(task->result().filename().string()))
                                        : tr("Not saved"));
            if (!notice.text.isEmpty()) Q_EMIT noticed(notice);
        });
    });
}

}  // namespace dragoman::gui
