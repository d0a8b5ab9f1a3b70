#pragma once

#include <QPushButton>

#include "app/gui/parts/language_picker.h"
#include "app/gui/parts/notice_bar.h"
#include "app/gui/parts/worker.h"
#include "app/gui/translate/source_edit.h"
#include "engine/bitext/parallel_text.h"
#include "engine/library/installed_model.h"

namespace dragoman::gui {

/// What the user has given, as a value that another thread can turn into rows.
struct GivenText {
    std::string text;
    ParallelText references;  // with the direction, and the sources of a TSV or TMX
    std::string referencesName;

    /// Lines if there are references, and else sentences. Throws if they do not match.
    ParallelText rows(const std::stop_token& stop) const;
};

/// The languages, the text and its references.
class CompareInput : public QWidget {
    Q_OBJECT

public:
    /// `action` goes at the end of the top row.
    explicit CompareInput(QWidget* action);

    /// Takes `usual` unless the user has picked languages here.
    void offerLanguages(const std::vector<InstalledModel>& installed, const Direction& usual,
                        const std::vector<std::string>& recent);
    Direction direction() const { return {from_->code(), to_->code()}; }
    bool hasText() const { return !source_->document()->isEmpty() && !source_->isInserting(); }
    GivenText given() const;
    void setText(const QString& text) { source_->replaceAll(text); }
    /// Sends textSettled() now, if one is due.
    void settleText();
    const QStringList& files() const { return files_; }
    /// Folds the text away, to leave the room to the results.
    void setCompact(bool compact);

    /// TSV and TMX bring their references.
    void openText(const QString& file);
    void openReferences(const QString& file);

Q_SIGNALS:
    void changed();
    /// Soon after the last edit.
    void textSettled(const QString& text);
    void languagesChanged();
    void referencesChanged();
    void noticed(const dragoman::gui::Notice& notice);

private:
    void adopt(ParallelText references, const QString& file);
    void read(Worker::Work work);

    std::vector<InstalledModel> installed_;
    bool hasOwnLanguages_ = false;
    ParallelText references_;
    QString referencesName_;
    QStringList files_;  // that have been read
    LanguagePicker* from_;
    LanguagePicker* to_;
    SourceEdit* source_;
    QPushButton* edit_;
    QPushButton* reference_;
    QTimer settling_;
    Worker reader_;
};

}  // namespace dragoman::gui
