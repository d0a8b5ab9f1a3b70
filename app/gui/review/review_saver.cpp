#include "app/gui/review/review_saver.h"

#include "app/gui/parts/wording.h"

namespace dragoman::gui {

void ReviewSaver::finish() {
    writer_.waitForDone();
    if (unsaved_ > 0) Q_EMIT written(*last_, wasWritten_);
}

void ReviewSaver::afterSaving(const std::function<void()>& then) {
    if (unsaved_ == 0) return then();
    writer_.start([this, then] { QMetaObject::invokeMethod(this, then); });
}

QString ReviewSaver::catchUp(const std::string& project) {
    auto& changes = unremembered_[project];
    try {
        for (; !changes.empty(); changes.pop_front()) changes.front()();
    } catch (const std::exception& error) {
        // Only a fault of the file can pass.
        if (dynamic_cast<const FileError*>(&error) == nullptr) changes.pop_front();
        return tr("The correction is not remembered. %1 ").arg(asSentence(messageOf(error)));
    }
    return {};
}

void ReviewSaver::save(const std::shared_ptr<DocumentTask>& task, const std::function<void()>& remember,
                       Replacing replacing) {
    ++unsaved_;
    last_ = task;
    task->planRewrite();
    Q_EMIT saving(tr("Saving…"));
    writer_.start([this, task, replacing, remember] {
        unremembered_[task->choice().project].push_back(remember);
        Notice notice{catchUp(task->choice().project)};
        if (!notice.text.isEmpty())
            notice = {notice.text, tr("Try again"), [this, task] { save(task, [] {}); }};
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
