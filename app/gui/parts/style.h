#pragma once

#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QProgressBar>
#include <QPushButton>
#include <functional>

// The few looks that the pages share. Every colour comes from the palette.
#include "app/gui/parts/icons.h"

namespace dragoman::gui {

/// As the style sheet has it.
inline constexpr int scrollBarWidth = 12;

QString styleSheetFor(const QPalette& palette);

/// A label that never reads its text as markup.
QLabel* plainLabel(const QString& text = {});
/// For secondary information.
QLabel* quietLabel(const QString& text = {});
QLabel* headingLabel(const QString& text);
QPushButton* makeButton(const QString& text, const QString& name);
/// Puts a button at the end of a row.
QPushButton* addButton(QBoxLayout& row, const QString& text, const char* name,
                       const std::function<void()>& action);
QPushButton* iconButton(Icon icon, const QString& description, const QString& name);
/// Fills the one button of a page that does what the page is for.
void setPrimary(QPushButton* button, bool isPrimary = true);
QProgressBar* progressBar(int width);
/// Ctrl+F on `page` goes to it.
QLineEdit* searchField(QWidget& page, const char* name, const QString& description);
QLabel* wrapped(QLabel* label);
/// For the texts that are translated.
QFont readingFont(QFont usual);
/// One of a group that chooses what is in view.
QPushButton* pageButton(const QString& title);
/// An action of `owner`, whose keys work while the focus is in that.
QAction* addKeyAction(QWidget& owner, const QString& text, const char* name, const QKeySequence& keys,
                      const std::function<void()>& action);
/// Unlike a button's own shortcut, it acts at once, and so before the next key.
void addKeys(QPushButton* button, const QKeySequence& keys);
/// An entry with a radio mark, for a menu that is filled anew each time. Its label is plain text.
QAction* addChoice(QMenu& menu, QString label, bool isChosen);
/// With no margins and no gaps.
QVBoxLayout* tightColumn(QWidget* owner);
QWidget* hairline(Qt::Orientation orientation);

/// `share` of the way from one colour to the other.
QColor mixed(const QColor& from, const QColor& to, float share);
QColor accentOf(const QPalette& palette);
/// The ground of a selected row.
QColor selectedColour(const QPalette& palette);
QColor quietColour(const QPalette& palette);
QColor warningColour(const QPalette& palette);

}  // namespace dragoman::gui
