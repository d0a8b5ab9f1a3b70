#pragma once

#include <QFrame>

#include "app/gui/parts/worker.h"
#include "app/gui/review/review_table.h"

namespace dragoman::gui {

/// What helps with the sentence in hand: its near match in the memory, and its terms. It is hidden while
/// there is neither.
class MatchPanel : public QFrame {
    Q_OBJECT

public:
    explicit MatchPanel(ProjectStore& projects);

    /// Null for none.
    void follow(const DocumentTask& task, const ReviewTable::Sentence* sentence, const Glossary* glossary);

Q_SIGNALS:
    void taken(const QString& text);

private:
    void showMatch(const std::optional<NearMatch>& match, const std::string& source,
                   const CarriedOver& offered);

    ProjectStore& projects_;
    QWidget* match_;
    QLabel* likeness_;
    QLabel* sources_;
    QLabel* target_;
    QLabel* terms_;
    QString offered_;
    Worker worker_;
};

}  // namespace dragoman::gui
