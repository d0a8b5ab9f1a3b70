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
        const std::vector<TextSpan> olds = wordsAndMarksOf(old.substr(0, endingOf(old).begin));
        const std::vector<TextSpan> news = wordsAndMarksOf(source_.substr(0, endingOf(source_).begin));
        if (olds.size() != news.size() || !addNumbers()) return false;
        for (std::size_t i = 0; i < olds.size(); ++i)
            if (olds[i].in(old) != news[i].in(source_) &&
                !(isInNumber(olds[i], before_) && isInNumber(news[i], after_)) &&
                !addName(olds[i].in(old), news[i].in(source_)))
                return false;
        if (endingOf(old).in(old) != endingOf(source_).in(source_)) {
            replacements_[endingOf(unit_.target)] = endingOf(ofModel_).in(ofModel_);
            replacements_.try_emplace(openingOf(unit_.target), openingOf(ofModel_).in(ofModel_));
        }
        return !replacements_.empty();
    }

    std::optional<CarriedOver> applied() const {
        // An origin marks what was put in, and moves with it when a number gets the target's notation.
        MappedText text;
        std::size_t done = 0;
        for (const auto& [span, replacement] : replacements_) {
            if (span.begin < done) return {};
            text.append(TextSpan{std::exchange(done, span.end), span.begin}.in(unit_.target), {});
            text.append(replacement, {0, 1});
        }
        text.append(unit_.target.substr(done), {});
        if (hasNumber_ && !checkNumbers(mendNumbers(after_, text, false).pairs).empty()) return {};
        CarriedOver result{text.text()};
        for (std::size_t at = 0; at < text.size(); ++at) {
            if (text.originAt(at).empty()) continue;
            if (result.changes.empty() || result.changes.back().end != at) result.changes.push_back({at, at});
            ++result.changes.back().end;
        }
        return result;
    }

private:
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
            hasNumber_ = true;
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
    std::map<TextSpan, std::string_view> replacements_;
    bool hasNumber_ = false;
};

}  // namespace

std::optional<CarriedOver> carriedOver(const TranslationMemory::Unit& unit, std::string_view source,
                                       std::string_view ofModel) {
    Changes changes(unit, source, ofModel);
    return changes.find() ? changes.applied() : std::nullopt;
}

}  // namespace dragoman
