#include "engine/documents/pass.h"

#include "engine/support/error.h"
#include "engine/text/numbers/amounts.h"
#include "engine/text/unicode.h"
#include "engine/text/writing.h"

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
    const std::vector<TranslatedSegment> segments = lookUp(passage);
    if (segments.empty()) return {};
    TextCells cells = translatedCells(passage, segments);
    sourceLength_ += passage.cells.size();
    targetLength_ += cells.size() + (isBilingual ? passage.cells.size() : 0);
    return cells;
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

void Pass::watchBox(const std::function<void()>& work) {
    constexpr std::size_t spareCharacters = 20;
    const std::size_t source = sourceLength_;
    const std::size_t target = targetLength_;
    work();
    if (targetLength_ - target > sourceLength_ - source + spareCharacters)
        notice("the text of a text box has grown; check that it still fits");
}

void Pass::notice(std::string message) {
    if (std::ranges::count(notices, message) == 0) notices.push_back(std::move(message));
}

}  // namespace dragoman
