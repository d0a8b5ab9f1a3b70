#pragma once

#include "app/gui/translate/source_edit.h"
#include "app/gui/translate/target_edit.h"

namespace dragoman::gui {

/// Follows the cursor on the side that the user is on, and tints the matching words on the other. It also
/// underlines the flagged words of the source.
class WordMatcher : public QObject {
public:
    WordMatcher(SourceEdit& source, TargetEdit& target);

    /// To be called when the sheet has taken the source's present text.
    void sheetCaughtUp();
    /// The piece of the sentence that the cursor is in.
    std::optional<std::size_t> currentSentence() const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void show();

    SourceEdit& source_;
    TargetEdit& target_;
    bool isInTarget_ = false;
    bool sheetIsCurrent_ = false;
    QTimer pause_;
};

}  // namespace dragoman::gui
