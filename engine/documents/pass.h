#pragma once

#include <optional>
#include <stop_token>

#include "engine/documents/inline/passage_builder.h"
#include "engine/documents/inline/passage_writer.h"
#include "engine/documents/inline/translated_cells.h"

namespace dragoman {

/// One walk of a filter over a document. The first collects the paragraphs and translates none. The second is
/// given their translations, and its result is kept.
class Pass {
public:
    /// None if the paragraph is to stay as it is.
    using LookUp = std::function<std::vector<TranslatedSegment>(const Paragraph&)>;

    /// The languages are blank in the first pass, and for a model that names none.
    explicit Pass(LookUp translations, const Direction& languages = {});

    const LookUp lookUp;
    const Direction direction;
    bool isBilingual = false;
    bool isDry = false;  // its result is not wanted
    /// Whether a paragraph that is only a number, as many cells are, is written in the target's notation.
    bool takesBareNumbers = false;
    std::stop_token stop;
    // As in DocumentOptions, and so the same in both passes.
    std::string givenLanguage;
    std::vector<std::string> columns;

    std::string place;
    /// The languages that a catalogue of messages says it is for.
    Direction declared;
    std::vector<std::string> notices;
    /// In a PDF: the text of each paragraph that was replaced, and how much of its size that kept.
    std::vector<std::pair<std::string, double>> scales;

    /// Nothing if no sentence of it has a translation. Throws Cancelled after a stop.
    std::optional<TextCells> translate(Passage& passage);
    /// In both languages, if the result is to be bilingual.
    std::string write(const Passage& passage, const TextCells& translation, const Dialect& dialect) const;
    /// The translation as markup, unless it is the same as the source.
    std::optional<std::string> rewrite(Passage passage, const Dialect& dialect);
    /// The same for a label, such as a picture's description.
    std::optional<std::string> rewriteLabel(std::string_view text);

    void notice(std::string message);

    /// Whether language tags and directions are to be set.
    bool retags() const { return !direction.to.empty() && !isBilingual; }
    bool isIntoRightToLeft() const { return isIntoRightToLeft_; }
    /// Whether the two languages are written in opposite directions.
    bool turns() const { return turns_; }
    /// The target with its likeliest region, as office programs want it: "de" gives "de-DE".
    const std::string& regionalTarget() const { return regionalTarget_; }

private:
    bool isIntoRightToLeft_;
    bool turns_;
    std::string regionalTarget_;
};

}  // namespace dragoman
