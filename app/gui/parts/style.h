#pragma once

#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QToolButton>
#include <functional>

// The few looks that the pages share. Every colour comes from the palette.
namespace dragoman::gui {

QString styleSheetFor(const QPalette& palette);

/// A label that never reads its text as markup.
QLabel* plainLabel(const QString& text = {});
/// For secondary information.
QLabel* quietLabel(const QString& text = {});
QLabel* headingLabel(const QString& text);
QToolButton* flatButton(const QString& text, const QString& name);
/// Puts a button at the end of a row.
QPushButton* addButton(QBoxLayout& row, const QString& text, const char* name,
                       const std::function<void()>& action);
/// One of a group that chooses what is in view.
QPushButton* pageButton(const QString& title);
/// An entry with a radio mark, for a menu that is filled anew each time. Its label is plain text.
QAction* addChoice(QMenu& menu, QString label, bool isChosen);
QWidget* hairline(Qt::Orientation orientation);

/// `share` of the way from one colour to the other.
QColor mixed(const QColor& from, const QColor& to, float share);
QColor warningColour(const QPalette& palette);

}  // namespace dragoman::gui
