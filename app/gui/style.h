#pragma once

#include <QLabel>
#include <QToolButton>

// The few looks that the pages share. Every colour comes from the palette.
namespace dragoman::gui {

QString styleSheetFor(const QPalette& palette);

/// A label that never reads its text as markup.
QLabel* plainLabel(const QString& text = {});
/// For secondary information.
QLabel* quietLabel(const QString& text = {});
QLabel* headingLabel(const QString& text);
QToolButton* flatButton(const QString& text, const QString& name);
QWidget* hairline(Qt::Orientation orientation);

/// `share` of the way from one colour to the other.
QColor mixed(const QColor& from, const QColor& to, float share);
QColor warningColour(const QPalette& palette);

/// An engine's message with a capital and a full stop.
QString asSentence(const std::string& message);
/// Such as "1 sentence" or "2,000 sentences".
QString counted(qsizetype count, const QString& noun);

}  // namespace dragoman::gui
