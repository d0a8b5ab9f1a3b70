#pragma once

#include <QString>
#include <cstdint>
#include <string>

#include "engine/language/languages.h"

namespace dragoman::gui {

/// An engine's message with a capital and a full stop.
QString asSentence(const std::string& message);
QString textOf(const std::string& text);
/// As the file system spells it.
std::string pathOf(const QString& file);
/// Such as "242 MB".
QString sizeText(std::uint64_t bytes);

/// Such as "English → German".
QString languagesText(const Direction& direction);

enum class Noun {
    Character,
    Document,
    Edit,
    Gpu,
    Language,
    Model,

    Row,
    Sentence,
    Term,
    Thread,

    Translation,
    Word
};
/// Such as "1 sentence" or "2,000 sentences".
QString counted(qsizetype count, Noun noun);

}  // namespace dragoman::gui
