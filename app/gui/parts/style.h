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

/// An engine's message with a capital and a full stop.
QString asSentence(const std::string& message);
QString textOf(const std::string& text);
/// As the file system spells it.
std::string pathOf(const QString& file);
/// Such as "242 MB".
QString sizeText(std::uint64_t bytes);

enum class Noun {
    Character,
    Document,
    Edit,
    Gpu,
    Language,
    Model,
    Remark,
    Row,
    Sentence,
    Term,
    Thread,
    Token,
    Translation
};
/// Such as "1 sentence" or "2,000 sentences".
QString counted(qsizetype count, Noun noun);

}  // namespace dragoman::gui
