#pragma once

#include <QWidget>

#include "app/gui/review/review_table.h"

class QCheckBox;
class QLineEdit;

namespace dragoman::gui {

/// Asks what to find in a review, and what to put in its place. It is hidden until it is opened.
class FindBar : public QWidget {
    Q_OBJECT

public:
    FindBar();

    ReviewTable::Search search() const;
    void open(const QString& words);
    void dismiss();

Q_SIGNALS:
    void searchChanged();
    void nextWanted();
    void replacingWanted(const QString& replacement, bool isEverywhere);
    void dismissed();

private:
    QLineEdit* words_;
    QCheckBox* matchesCase_;
};

}  // namespace dragoman::gui
