#include "app/gui/parts/wording.h"

#include <QCoreApplication>
#include <QFile>
#include <QLocale>
#include <array>

#include "app/gui/parts/language_picker.h"
#include "platform/files.h"

namespace dragoman::gui {

QString asSentence(const std::string& message) {
    QString text = QString::fromStdString(message);
    // A path or a model's name keeps its spelling.
    const QString firstWord = text.section(' ', 0, 0);
    if (!text.isEmpty() && std::ranges::all_of(firstWord, [](QChar each) { return each.isLetter(); }))
        text[0] = text[0].toUpper();
    return text.isEmpty() || text.endsWith('.') || text.endsWith('?') ? text : text + '.';
}

QString textOf(const std::string& text) {
    return QString::fromStdString(text);
}

std::string pathOf(const QString& file) {
    return QFile::encodeName(file).toStdString();
}

QString sizeText(std::uint64_t bytes) {
    return textOf(formatBytes(bytes));
}

QString languagesText(const Direction& direction) {
    return nameOfLanguage(direction.from) + " → " + nameOfLanguage(direction.to);
}

QString counted(qsizetype count, Noun noun) {
    // In the order of the enumeration. A translation chooses among its own plural forms of the second.
    static constexpr std::array<std::array<const char*, 2>, 12> forms{{
        {QT_TRANSLATE_NOOP("Noun", "%1 character"), QT_TRANSLATE_N_NOOP("Noun", "%1 characters")},
        {QT_TRANSLATE_NOOP("Noun", "%1 document"), QT_TRANSLATE_N_NOOP("Noun", "%1 documents")},
        {QT_TRANSLATE_NOOP("Noun", "%1 edit"), QT_TRANSLATE_N_NOOP("Noun", "%1 edits")},
        {QT_TRANSLATE_NOOP("Noun", "%1 GPU"), QT_TRANSLATE_N_NOOP("Noun", "%1 GPUs")},
        {QT_TRANSLATE_NOOP("Noun", "%1 language"), QT_TRANSLATE_N_NOOP("Noun", "%1 languages")},
        {QT_TRANSLATE_NOOP("Noun", "%1 model"), QT_TRANSLATE_N_NOOP("Noun", "%1 models")},
        {QT_TRANSLATE_NOOP("Noun", "%1 row"), QT_TRANSLATE_N_NOOP("Noun", "%1 rows")},
        {QT_TRANSLATE_NOOP("Noun", "%1 sentence"), QT_TRANSLATE_N_NOOP("Noun", "%1 sentences")},
        {QT_TRANSLATE_NOOP("Noun", "%1 term"), QT_TRANSLATE_N_NOOP("Noun", "%1 terms")},
        {QT_TRANSLATE_NOOP("Noun", "%1 thread"), QT_TRANSLATE_N_NOOP("Noun", "%1 threads")},
        {QT_TRANSLATE_NOOP("Noun", "%1 translation"), QT_TRANSLATE_N_NOOP("Noun", "%1 translations")},
        {QT_TRANSLATE_NOOP("Noun", "%1 word"), QT_TRANSLATE_N_NOOP("Noun", "%1 words")},
    }};
    const char* form = forms.at(static_cast<std::size_t>(noun)).at(count == 1 ? 0 : 1);
    return QCoreApplication::translate("Noun", form, nullptr, static_cast<int>(count))
        .arg(QLocale(QLocale::English).toString(count));
}

}  // namespace dragoman::gui
