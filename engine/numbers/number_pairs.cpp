#include "engine/numbers/number_pairs.h"

#include "engine/numbers/conversions.h"
#include "engine/numbers/spelled_numbers.h"
#include "engine/numbers/times_and_dates.h"
#include "engine/numbers/units.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

using Kind = Amount::Kind;
using Fault = NumberPair::Fault;

// Numbers up to this are often words, months, or implied.
constexpr long maxSmall = 12;
constexpr long buddhistEra = 543;
constexpr int halfDay = 12 * 60;

/// Of one run of digits with no scale, or else -1.
long plainValue(const Amount& amount) {
    return amount.groups.size() == 1 && amount.scale == 0 ? valueOf(amount.groups[0]) : -1;
}

bool isSmall(long value) {
    return value >= 0 && value <= maxSmall;
}

bool isShortYear(long year, long twoDigits) {
    return year >= 1800 && year < 2100 && twoDigits >= 0 && year % 100 == twoDigits;
}

bool isClock(const Amount& amount) {
    return amount.kind == Kind::Time || amount.period != DayPeriod::None;
}

class Pairer {
public:
    Pairer(const SourceNumbers& source, std::string_view target, const IsAligned& isAligned)
        : source_(source),
          text_(target),
          isAligned_(isAligned),
          targets_(readAmounts(target, {source.direction.to})),
          isTaken_(targets_.size()) {
        for (const Amount& amount : source.amounts) pairs_.push_back({&amount});
    }

    NumberPairs run() {
        pairWhere([&](auto& own, auto& other) {
            return aligns(own, other) && (isEqual(own, other) || hasSameDigits(own, other));
        });
        pairWhere([&](auto& own, auto& other) { return isEqual(own, other) && !hasOtherUnit(own, other); });
        pairWhere([&](auto& own, auto& other) { return isEqual(own, other); });
        pairWhere([&](auto& own, auto& other) { return converts(own, other); });
        pairWhere([&](auto& own, auto& other) { return hasSameDigits(own, other); });
        for (NumberPair& pair : pairs_)
            if (!pair.target) joinPartedDigits(pair);
        for (NumberPair& pair : pairs_)
            if (!pair.target && pair.source->kind != Kind::Spelled && !isInOtherForm(*pair.source))
                pair.fault = Fault::Lost;
        for (std::size_t i = 0; i < targets_.size(); ++i)
            isTaken_[i] = isTaken_[i] || isExplained(targets_[i]);
        for (NumberPair& pair : pairs_) {
            if (pair.fault == Fault::Lost) findChanged(pair);
            if (pair.target) judge(pair);
        }
        NumberPairs result;
        for (std::size_t i = 0; i < targets_.size(); ++i)
            if (!isTaken_[i]) result.added.push_back(targets_[i]);
        for (NumberPair& pair : pairs_)
            if (pair.fault == Fault::Lost && result.added.empty()) pair.fault = lossOf(*pair.source);
        result.pairs = std::move(pairs_);
        return result;
    }

private:
    bool aligns(const Amount& own, const Amount& other) const {
        return isAligned_ && isAligned_(own.span, other.span);
    }

    const Amount* restOf(const Amount& own) const {
        const Amount* next = &own + 1;
        return &own != &source_.amounts.back() && next->span.begin <= own.span.end + 1 ? next : nullptr;
    }

    bool converts(const Amount& own, const Amount& other) const {
        return isConversion(own, other) || isConversion(own, other, restOf(own));
    }

    static bool hasSameDigits(const Amount& own, const Amount& other) {
        return !own.groups.empty() && own.allDigits() == other.allDigits();
    }

    bool hasGroup(long value) const {
        return std::ranges::any_of(targets_, [&](const Amount& each) {
            // The 50 of 12.50 is no number of its own.
            return (each.kind != Kind::Quantity || each.groups.size() == 1) &&
                   std::ranges::any_of(each.groups, [&](const std::string& group) {
                       return valueOf(group) == value || isShortYear(valueOf(group), value);
                   });
        });
    }

    /// The minutes may stand apart, as in "17 h 30".
    bool isSameOnClock(const Amount& own, const Amount& other) const {
        const auto first = own.minutesOnClock();
        const auto second = other.minutesOnClock();
        if (!first || !second || (!isClock(own) && !isClock(other))) return false;
        const int minutes = other.groups.size() == 1 && hasGroup(*first % 60) ? *first % 60 : 0;
        return *first % halfDay == (*second + minutes) % halfDay;
    }

    bool isEqual(const Amount& own, const Amount& other) const {
        if (own.kind == Kind::Date)
            return other.kind == Kind::Date &&
                   std::ranges::is_permutation(own.groups, other.groups, {}, valueOf, valueOf);
        if (shareAny(own.values, other.values) || isSameOnClock(own, other)) return true;
        if (own.isMeasure() && own.units != std::vector<std::string>{"year"}) return false;
        const long first = plainValue(own);
        const long second = plainValue(other);
        const bool hasEras =
            baseLanguage(source_.direction.from) == "th" || baseLanguage(source_.direction.to) == "th";
        return (own.groups.size() == 1 && own.groups[0].size() == 2 && isShortYear(second, first)) ||
               (other.groups.size() == 1 && other.groups[0].size() == 2 && isShortYear(first, second)) ||
               (hasEras && first > 1000 && std::abs(first - second) == buddhistEra);
    }

    void pairWhere(const std::function<bool(const Amount&, const Amount&)>& matches) {
        for (NumberPair& pair : pairs_)
            for (std::size_t i = 0; i < targets_.size() && !pair.target; ++i)
                if (!isTaken_[i] && matches(*pair.source, targets_[i])) take(pair, i);
    }

    void take(NumberPair& pair, std::size_t index) {
        pair.target = targets_[index];
        isTaken_[index] = true;
    }

    /// Models write "2, 5" for 2,5.
    void joinPartedDigits(NumberPair& pair) {
        const std::string wanted = pair.source->allDigits();
        for (std::size_t first = 0;
             first + 1 < targets_.size() && pair.source->kind != Kind::Date && !isClock(*pair.source);
             ++first) {
            Amount whole = targets_[first];
            for (std::size_t last = first + 1; last < targets_.size() && !isTaken_[first] && !isTaken_[last];
                 ++last) {
                const Amount& next = targets_[last];
                const std::string_view gap = TextSpan{whole.digits.end, next.digits.begin}.in(text_);
                if (next.groups.empty() || gap.size() > 3 ||
                    gap.find_first_not_of(" .,") != std::string_view::npos)
                    break;
                whole = joined(whole, next);
                if (whole.allDigits() != wanted) continue;
                for (std::size_t i = first; i <= last; ++i) isTaken_[i] = true;
                pair.target = std::move(whole);
                return;
            }
        }
    }

    static Amount joined(Amount first, const Amount& next) {
        first.groups.insert(first.groups.end(), next.groups.begin(), next.groups.end());
        first.digits.end = next.digits.end;
        first.span.end = next.span.end;
        first.values.clear();
        first.scale = next.scale;
        first.scaleSpan = next.scaleSpan;
        if (first.units.empty()) std::tie(first.units, first.unitSpan) = std::pair(next.units, next.unitSpan);
        return first;
    }

    /// In words, or in parts, as a date or a list may come apart.
    bool isInOtherForm(const Amount& own) const {
        const std::string& language = source_.direction.to;
        for (const Decimal& value : own.values) {
            if (value.whole() && spellsOut(text_, *value.whole(), language)) return true;
            if (value.digits == "1" && value.exponent > 0 && hasScaleWord(text_, value.exponent, language))
                return true;
        }
        if (own.kind == Kind::Quantity && own.groups.size() > 1 && own.marks != U" ") return false;
        if (own.scale != 0) return false;
        // A model that names the month has guessed which it is.
        if (own.kind == Kind::Date && !source_.isDayFirst() && isAmbiguous(own)) return false;
        if (own.groups.size() == 1) return hasGroupInside(plainValue(own)) || isSummed(own);
        for (std::size_t i = 0; i < own.groups.size(); ++i) {
            const long value = valueOf(own.groups[i]);
            const bool isFound = hasGroup(value) || (value >= 0 && spellsOut(text_, value, language));
            const bool isOptional =
                own.kind == Kind::Date ? i == monthOf(source_, own) : own.kind == Kind::Time && value == 0;
            if (!isFound && !isOptional) return false;
        }
        return true;
    }

    bool hasGroupInside(long value) const {
        return std::ranges::any_of(targets_, [&](const Amount& each) {
            return each.kind != Kind::Quantity && each.groups.size() > 1 &&
                   std::ranges::count(each.groups, value, valueOf) > 0;
        });
    }

    /// The inches of a height that has been converted.
    bool isSummed(const Amount& own) const {
        return std::ranges::any_of(pairs_, [&](const NumberPair& pair) {
            return pair.target && restOf(*pair.source) == &own &&
                   isConversion(*pair.source, *pair.target, &own);
        });
    }

    static bool hasScaleWord(std::string_view text, int scale, const std::string& language) {
        return std::ranges::any_of(NumberWords::of(language).allIn(text),
                                   [&](const NumberWords::Match& each) {
                                       return each.word->scale == scale && each.span.size() > 2;
                                   });
    }

    /// A number of the translation that no digits of the source were paired with.
    bool isExplained(const Amount& other) const {
        if (other.kind == Kind::Spelled) return true;
        const std::string& language = source_.direction.from;
        for (const Amount& own : source_.amounts) {
            const bool isPart =
                own.kind != Kind::Quantity && std::ranges::any_of(other.groups, [&](const auto& group) {
                    return std::ranges::count(own.groups, valueOf(group), valueOf) > 0;
                });
            if ((isPart && own.groups.size() > 1) || isConversion(own, other)) return true;
            if (other.kind != Kind::Quantity &&
                std::ranges::count(other.groups, plainValue(own), valueOf) > 0)
                return true;
        }
        return std::ranges::any_of(other.values, [&](const Decimal& value) {
            return (value.whole() && spellsOut(source_.text, *value.whole(), language)) ||
                   (other.scale > 0 && hasScaleWord(source_.text, other.scale, language) &&
                    std::ranges::none_of(source_.amounts, &Amount::scale));
        });
    }

    void findChanged(NumberPair& pair) {
        for (std::size_t i = 0; i < targets_.size() && !pair.target; ++i)
            if (!isTaken_[i] && aligns(*pair.source, targets_[i])) take(pair, i);
    }

    /// Of a number that no other has taken the place of. One that the source repeats, or gives in two units,
    /// may stand once.
    Fault lossOf(const Amount& own) const {
        if (own.isListed) return Fault::Lost;
        if (std::ranges::any_of(
                targets_, [&](const Amount& each) { return isEqual(own, each) || isConversion(own, each); }))
            return Fault::None;
        const long value = plainValue(own);
        const Unit* unit = own.units.empty() ? nullptr : unitNamed(own.units.back());
        // Grammar can say "one" and "two" without a word.
        const bool isMeasured =
            value > 2 && !own.units.empty() && (unit == nullptr || unit->kind != "duration");
        return isSmall(value) && !isMeasured ? Fault::SmallOneLost : Fault::Lost;
    }

    void judge(NumberPair& pair) const {
        const Amount& own = *pair.source;
        const Amount& other = *pair.target;
        pair.isConverted = !(isEqual(own, other) && shareAny(own.units, other.units)) && converts(own, other);
        if (own.kind == Kind::Date)
            pair.fault = isOtherDate(source_, own, other) ? Fault::Date : Fault::None;
        else if (isSameOnClock(own, other))
            pair.fault = isOtherTime(source_, own, other, text_, targets_) ? Fault::Time : Fault::None;
        else if (pair.isConverted || (own.kind != Kind::Quantity && hasSameDigits(own, other)))
            pair.fault = Fault::None;
        else if (!isEqual(own, other))
            pair.fault = mayHaveUnknownScale(own, other) ? Fault::NewScale : Fault::Value;
        else if (hasOtherSign(own, other))
            pair.fault = Fault::Sign;
        else
            pair.fault =
                hasOtherUnit(own, other) || dropsSign(source_, own, text_) ? Fault::Unit : Fault::None;
    }

    /// Whether the translation's scale word could stand for the word after the source's number.
    bool mayHaveUnknownScale(const Amount& own, const Amount& other) const {
        if (own.scale != 0 || other.scale == 0 || !hasSameDigits(own, other) ||
            own.unitSpan.end > own.digits.end)
            return false;
        const std::size_t begin = skipForward(source_.text, own.span.end, isSpace);
        const TextSpan word{begin, skipForward(source_.text, begin, isLetter)};
        return !word.empty() &&
               (!isAligned_ || isAligned_(word, other.scaleSpan) || !isAligned_(own.span, other.scaleSpan));
    }

    bool hasOtherSign(const Amount& own, const Amount& other) const {
        if ((own.sign == '-') == (other.sign == '-')) return false;
        const bool isLost = own.sign == '-';
        const std::string_view before =
            isLost ? text_.substr(0, other.digits.begin) : source_.text.substr(0, own.digits.begin);
        const std::string minus = wordForMinus(isLost ? source_.direction.to : source_.direction.from);
        const std::string lower =
            lowerCase(before.substr(0, skipBack(before, before.size(), std::not_fn(isLetter))));
        if (!minus.empty() && lower.ends_with(minus)) return false;
        // An en dash may be a minus. A source may also say it in words, as "below zero" does.
        return isLost ? !before.ends_with("–")
                      : !before.ends_with("–") && !spellsOut(source_.text, 0, source_.direction.from);
    }

    const SourceNumbers& source_;
    std::string_view text_;
    const IsAligned& isAligned_;
    std::vector<Amount> targets_;
    std::vector<bool> isTaken_;
    std::vector<NumberPair> pairs_;
};

}  // namespace

NumberPairs pairNumbers(const SourceNumbers& source, std::string_view target, const IsAligned& isAligned) {
    if (source.amounts.empty() && !hasAny(target, isDigit)) return {};
    return Pairer(source, target, isAligned).run();
}

bool dropsSign(const SourceNumbers& source, const Amount& amount, std::string_view target) {
    const std::string_view sign = amount.unitSpan.in(source.text);
    const bool isSymbol =
        !sign.empty() && !hasAny(sign, isLower) && !isWordPart(characterBefore(sign, sign.size()));
    // Without spaces, a shortened name of a currency cannot be found.
    if (!isSymbol || hasAny(target, isUnspaced)) return false;
    return std::ranges::none_of(NumberWords::of(source.direction.to).allIn(target),
                                [&](const auto& each) { return shareAny(each.word->units, amount.units); });
}

}  // namespace dragoman
