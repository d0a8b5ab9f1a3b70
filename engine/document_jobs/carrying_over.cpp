#include "engine/document_jobs/carrying_over.h"

#include <map>
#include <utility>

#include "engine/metrics/differences.h"
#include "engine/numbers/number_format.h"
#include "engine/numbers/number_mending.h"
#include "engine/quality/checks.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

/// The marks that end a sentence, with the space that French has before them.
TextSpan endingOf(std::string_view text) {
    return {skipBack(text, text.size(),
                     [](char32_t each) { return isSpace(each) || isOneOf(each, U".!?:;…。！？：；؟।"); }),
            text.size()};
}

TextSpan openingOf(std::string_view text) {
    return {0, skipForward(text, 0, [](char32_t each) { return isOneOf(each, U"¿¡"); })};
}

std::vector<TextSpan> placesOfWord(std::string_view word, std::string_view text) {
    std::vector<TextSpan> places = wordsAndMarksOf(text);
    std::erase_if(places, [&](const TextSpan& each) { return each.in(text) != word; });
    return places;
}

/// What is to be replaced in the unit's translation, and by what.
class Changes {
public:
    Changes(const TranslationMemory::Unit& unit, std::string_view source, std::string_view ofModel)
        : unit_(unit),
          source_(source),
          ofModel_(ofModel),
          before_(unit.source, unit.direction),
          after_(source, unit.direction) {}

    bool find() {
        const std::string_view old = unit_.source;
        const TextSpan oldEnding = endingOf(old);
        const TextSpan newEnding = endingOf(source_);
        const std::vector<TextSpan> olds = wordsUpTo(oldEnding.begin, before_);
        const std::vector<TextSpan> news = wordsUpTo(newEnding.begin, after_);
        if (olds.size() != news.size() || !addNumbers()) return false;
        for (std::size_t i = 0; i < olds.size(); ++i)
            if (olds[i].in(old) != news[i].in(source_) &&
                !(isInNumber(olds[i], before_) && isInNumber(news[i], after_)) &&
                !addName(olds[i].in(old), news[i].in(source_)))
                return false;
        if (oldEnding.in(old) != newEnding.in(source_)) {
            replacements_[endingOf(unit_.target)] = endingOf(ofModel_).in(ofModel_);
            replacements_.try_emplace(openingOf(unit_.target), openingOf(ofModel_).in(ofModel_));
        }
        return !replacements_.empty();
    }

    std::optional<CarriedOver> applied() {
        if (numbers_.empty()) return replaced();
        const std::optional<CarriedOver> plain = replaced();
        if (!plain) return {};
        // The new numbers get the target's notation, and the person's others stay as they were written.
        MappedText mended;
        mended.append(plain->text, {});
        for (const NumberPair& pair : mendNumbers(after_, mended, false).pairs.pairs)
            if (pair.target && numbers_.contains(pair.source))
                replacements_[numbers_[pair.source]] = pair.target->digits.in(mended.text());
        const std::optional<CarriedOver> result = replaced();
        return checkNumbers(pairNumbers(after_, result->text)).empty() ? result : std::nullopt;
    }

private:
    /// Nothing if two replacements overlap.
    std::optional<CarriedOver> replaced() const {
        CarriedOver result;
        std::size_t done = 0;
        for (const auto& [span, replacement] : replacements_) {
            if (span.begin < done) return {};
            result.text += TextSpan{std::exchange(done, span.end), span.begin}.in(unit_.target);
            if (!replacement.empty())
                result.changes.push_back(TextSpan{0, replacement.size()}.shifted(result.text.size()));
            result.text += replacement;
        }
        result.text += unit_.target.substr(done);
        return result;
    }

    /// A number counts once, though spaces group its digits.
    static std::vector<TextSpan> wordsUpTo(std::size_t end, const SourceNumbers& numbers) {
        std::vector<TextSpan> words = wordsAndMarksOf(numbers.text.substr(0, end));
        std::erase_if(words, [&](const TextSpan& word) {
            return isInNumber(word, numbers) && isSpace(characterBefore(numbers.text, word.begin)) &&
                   std::ranges::any_of(numbers.amounts, [&](const Amount& each) {
                       return each.digits.begin < word.begin && word.begin < each.digits.end;
                   });
        });
        return words;
    }

    static bool isInNumber(TextSpan word, const SourceNumbers& numbers) {
        return hasAny(word.in(numbers.text), isDigit) && !hasLetter(word.in(numbers.text)) &&
               std::ranges::any_of(numbers.amounts,
                                   [&](const Amount& each) { return each.digits.overlaps(word); });
    }

    bool addNumbers() {
        if (before_.amounts.size() != after_.amounts.size()) return false;
        for (const NumberPair& pair : pairNumbers(before_, unit_.target).pairs) {
            const Amount& old = *pair.source;
            const Amount& now = after_.amounts[pair.source - before_.amounts.data()];
            // Digits among letters are a code, which is carried as a name is.
            if (old.digits.in(unit_.source) == now.digits.in(source_) ||
                hasLetter(wholeWords(unit_.source, old.digits).in(unit_.source)))
                continue;
            // The number must be there once and as it was, and the noun after it must keep its form.
            const auto isSame = [&](const Amount& each) { return each.allDigits() == old.allDigits(); };
            if (!pair.target || pair.fault != NumberPair::Fault::None || !isSame(*pair.target) ||
                old.kind != now.kind || std::ranges::count_if(before_.amounts, isSame) > 1 ||
                (!old.values.empty() && !now.values.empty() &&
                 !NumberFormat::of(unit_.direction.to)
                      .takeSamePlural(old.values.front(), now.values.front())))
                return false;
            replacements_[pair.target->digits] = now.digits.in(source_);
            numbers_[&now] = pair.target->digits;
        }
        return true;
    }

    /// A name or a code is copied: by the person then, and by the model now.
    bool addName(std::string_view old, std::string_view now) {
        const auto mayBeName = [](std::string_view word) {
            return isUpper(characterAt(word, 0)) || hasAny(word, isDigit);
        };
        const std::vector<TextSpan> places = placesOfWord(old, unit_.target);
        if (!mayBeName(old) || !mayBeName(now) || places.size() != 1 ||
            placesOfWord(old, unit_.source).size() != 1 || placesOfWord(now, ofModel_).empty())
            return false;
        replacements_[places.front()] = now;
        return true;
    }

    const TranslationMemory::Unit& unit_;
    std::string_view source_;
    std::string_view ofModel_;
    SourceNumbers before_;
    SourceNumbers after_;
    std::map<TextSpan, std::string> replacements_;
    std::map<const Amount*, TextSpan> numbers_;  // the new ones, and which of the replacements each is
};

}  // namespace

std::optional<CarriedOver> carriedOver(const TranslationMemory::Unit& unit, std::string_view source,
                                       std::string_view ofModel) {
    Changes changes(unit, source, ofModel);
    return changes.find() ? changes.applied() : std::nullopt;
}

std::optional<CarriedOver> carriedOver(TranslationMemory& memory, const TranslationMemory::Unit& unit,
                                       std::string_view source, std::string_view ofModel) {
    return memory.rivalsOf(unit.source, unit.target).empty() ? carriedOver(unit, source, ofModel)
                                                             : std::nullopt;
}

}  // namespace dragoman
