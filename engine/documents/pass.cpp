#include "engine/documents/pass.h"

#include "engine/documents/inline/emphasis.h"
#include "engine/documents/inline/typography.h"
#include "engine/language/writing.h"
#include "engine/numbers/amounts.h"
#include "engine/support/progress.h"
#include "engine/text/unicode.h"
#include "platform/error.h"

namespace dragoman {

Pass::Pass(LookUp translations, const Direction& languages)
    : lookUp(std::move(translations)),
      direction(languages),
      isIntoRightToLeft_(isRightToLeft(languages.to)),
      turns_(isIntoRightToLeft_ != isRightToLeft(languages.from)) {
    regionalTarget_ = regionalLanguage(languages.to);
}

std::optional<TextCells> Pass::translate(Passage& passage) {
    if (stop.stop_requested()) throw Cancelled();
    const bool mayHaveCells = takesBareNumbers || passage.text.find_first_of("\t|") != std::string::npos;
    if (!hasLetter(passage.text) && !(mayHaveCells && hasLocalNotation(passage.text))) return {};
    passage.takesBareNumbers = takesBareNumbers;
    passage.place = place;
    const auto translated = [this](Passage& source) -> std::optional<TextCells> {
        if (isDry) source.emphases = emphasesOf(source, source.cells);
        const std::vector<TranslatedSegment> segments = lookUp(source);
        if (segments.empty()) return {};
        return translatedCells(source, segments);
    };
    const Typography typography(passage);
    if (typography.isPlain()) return translated(passage);
    Passage plain = typography.removedFrom(passage);
    const std::optional<TextCells> cells = translated(plain);
    return cells ? std::optional(typography.appliedTo(*cells)) : cells;
}

std::optional<std::string> Pass::rewrite(Passage passage, const Dialect& dialect) {
    const std::optional<TextCells> cells = translate(passage);
    if (!cells || *cells == passage.cells) return {};
    return write(passage, *cells, dialect);
}

std::string Pass::write(const Passage& passage, const TextCells& translation, const Dialect& dialect) const {
    return isBilingual ? writtenInBoth(passage, translation, dialect)
                       : written(passage, translation, dialect);
}

std::optional<std::string> Pass::rewriteLabel(std::string_view text) {
    PassageBuilder builder;
    builder.addLines(text, "\n");
    return rewrite(builder.finish(), {});
}

void Pass::notice(std::string message) {
    if (std::ranges::count(notices, message) == 0) notices.push_back(std::move(message));
}

}  // namespace dragoman
