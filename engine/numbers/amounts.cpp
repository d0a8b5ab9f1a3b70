#include "engine/numbers/amounts.h"

#include <unicode/uchar.h>

#include "engine/language/language_rules.h"
#include "engine/numbers/digit_runs.h"
#include "engine/numbers/labels.h"
#include "engine/numbers/number_format.h"
#include "engine/numbers/spelled_numbers.h"
#include "engine/numbers/units.h"
#include "engine/text/protected_spans.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

using Kind = Amount::Kind;

constexpr int hour = 60;

bool isBlank(char32_t character) {
    return isSpace(character) && character != '\t';
}

class AmountReader {
public:
    AmountReader(std::string_view text, const ReadingRules& rules)
        : text_(text), rules_(rules), words_(NumberWords::of(rules.language)) {}

    std::vector<Amount> read() {
        for (std::size_t done = 0; auto found = findDigits(text_, done); done = amounts_.back().span.end) {
            Amount& amount = *found;
            amount.span = amount.digits;
            if (amount.kind == Kind::Label) {
                readBefore(amount, done);
                readAfter(amount);
                readValue(amount);
            }
            if (amount.minutesOnClock()) readPeriod(amount, done);
            add(std::move(amount));
        }
        markLists();
        addSpelled();
        return std::move(amounts_);
    }

private:
    /// A sign and a currency, in either order.
    void readBefore(Amount& amount, std::size_t minimum) const {
        readSign(amount, minimum);
        const auto match = words_.before(text_, skipBack(text_, amount.span.begin, isBlank));
        if (!match || match->span.begin < minimum || match->word->units.empty()) return;
        const std::string_view sign = match->span.in(text_);
        const bool isPercent = sign == "%" && match->span.end == amount.span.begin;
        if (!isPercent && (hasAny(sign, isLower) || !std::ranges::all_of(match->word->units, isCurrency)))
            return;
        amount.units = match->word->units;
        amount.unitSpan = match->span;
        // Models part "US$".
        if (const std::size_t gap = match->span.begin;
            sign == "$" && gap > minimum + 1 && text_[gap - 1] == ' ') {
            const TextSpan letters{skipBack(text_, gap - 1, isUpper), gap - 1};
            const std::string joined = std::string(letters.in(text_)) + "$";
            const auto whole = words_.before(joined, joined.size());
            if (letters.begin >= minimum && whole->span.begin == 0 && letters.in(text_) != "A" &&
                !letters.empty() && !continuesWord(characterBefore(text_, letters.begin))) {
                amount.units = whole->word->units;
                amount.unitSpan.begin = letters.begin;
            }
        }
        amount.span.begin = amount.unitSpan.begin;
        if (amount.sign == 0) readSign(amount, minimum);
    }

    /// Not the dash of a range, a compound or a list.
    void readSign(Amount& amount, std::size_t minimum) const {
        std::size_t begin = amount.span.begin;
        if (begin <= minimum) return;
        const char32_t sign = previousCharacter(text_, begin);
        const char32_t before = characterBefore(text_, begin);
        const bool followsNumber = minimum > 0 && skipBack(text_, begin, isBlank) == minimum;
        const bool isFree = before == 0 || isSpace(before) || isOneOf(before, U"([:=") ||
                            u_charType(static_cast<UChar32>(before)) == U_CURRENCY_SYMBOL;
        if (!isOneOf(sign, U"-−+") || !isFree || followsNumber) return;
        amount.sign = sign == '+' ? '+' : '-';
        amount.signSpan = {begin, amount.span.begin};
        amount.span.begin = begin;
    }

    /// Past a space, a hyphen, or a word such as the "de" of "2 milhões de euros".
    std::optional<NumberWords::Match> wordAfter(std::size_t offset) const {
        std::size_t begin = skipForward(text_, offset, isBlank);
        if (begin == offset && isOneOf(characterAt(text_, begin), U"-\u2010\u2011"))
            nextCharacter(text_, begin);
        if (auto match = words_.at(text_, begin)) return match;
        const TextSpan word{begin, skipForward(text_, begin, isLetter)};
        if (word.end == text_.size() || !LanguageRules::of(rules_.language).linkers.contains(word.in(text_)))
            return {};
        std::size_t next = word.end;
        return isOneOf(nextCharacter(text_, next), U" '’") ? words_.at(text_, next) : std::nullopt;
    }

    /// Scales, and then a unit.
    void readAfter(Amount& amount) {
        doubtfulScale_ = 0;
        for (auto match = wordAfter(amount.span.end); match; match = wordAfter(amount.span.end)) {
            const NumberWord& word = *match->word;
            const std::string_view text = match->span.in(text_);
            const bool isShort = text.size() <= 2 && (text.size() == 1 || !word.units.empty());
            if (word.scale > 0 && word.scale >= amount.scale && !(isShort && amount.scale > 0)) {
                // Without a currency, "5m" may be metres and "4K" a name.
                if (!isShort || !amount.units.empty() || isBeforeCurrency(*match)) {
                    amount.scale += word.scale;
                    amount.scaleSpan = amount.scaleSpan.with(match->span);
                    amount.span.end = match->span.end;
                    continue;
                }
                doubtfulScale_ = word.scale;
            }
            if (word.units.empty() || !amount.units.empty() || startsNextAmount(*match)) return;
            amount.units = word.units;
            amount.unitSpan = match->span;
            amount.span.end = match->span.end;
            return;
        }
    }

    /// As in "1,2 M$".
    bool isBeforeCurrency(const NumberWords::Match& match) const {
        return u_charType(static_cast<UChar32>(characterAt(text_, match.span.end))) == U_CURRENCY_SYMBOL;
    }

    /// As the sign does in "in 2018 $500".
    bool startsNextAmount(const NumberWords::Match& match) const {
        if (hasAny(match.span.in(text_), isLower) || isUnspaced(characterAt(text_, match.span.begin)) ||
            !std::ranges::all_of(match.word->units, isCurrency))
            return false;
        const std::size_t next = skipForward(text_, match.span.end, isBlank);
        return isDigit(characterAt(text_, next)) &&
               (next == match.span.end || !NumberFormat::of(rules_.language).putsCurrencyLast());
    }

    void readValue(Amount& amount) {
        char32_t mark = amount.marks.empty() ? '.' : NumberFormat::of(rules_.language).decimalMark();
        if (rules_.style.swapsMarks) mark = otherMark(mark);
        amount.numeral = Numeral::parse(amount.groups, amount.marks, mark);
        const bool isNative = amount.numeral.has_value();
        if (!isNative) amount.numeral = Numeral::parse(amount.groups, amount.marks, otherMark(mark));
        if (!amount.numeral) return;
        amount.values = {amount.numeral->value().scaled(amount.scale)};
        if (doubtfulScale_ > 0) amount.values.push_back(amount.values.front().scaled(doubtfulScale_));
        if (!protected_ && !amount.marks.empty()) protected_ = findProtectedSpans(text_);
        if (isInCode(amount, text_, protected_ ? *protected_ : std::span<const TextSpan>(), words_)) return;
        if (!amount.isMeasure()) {
            // In "on May 5 300 people came", a space parts two numbers.
            const bool isTwo = amount.marks == U" " && mark == '.' && contains(amount.digits.in(text_), " ");
            if (isTwo || (!isNative && amount.marks.size() < 2)) return;
            const Labelling labelling =
                labellingOf(amount, amounts_.empty() ? nullptr : &amounts_.back(), text_, rules_);
            if (labelling == Labelling::Yes) return;
            amount.mayBeLabel = labelling == Labelling::Perhaps;
        }
        amount.kind = Kind::Quantity;
    }

    /// After the time, or after a word such as "o'clock", or else just before it.
    void readPeriod(Amount& amount, std::size_t minimum) const {
        const bool hasHours = std::ranges::count(amount.units, "hour") > 0;
        if (amount.sign != 0 || amount.scale != 0 || (!amount.units.empty() && !hasHours)) return;
        const std::size_t next = skipForward(text_, amount.span.end, isBlank);
        auto match = words_.at(text_, next);
        const TextSpan word{next, skipForward(text_, next, [](char32_t each) {
                                return continuesWord(each) || isOneOf(each, U"'’");
                            })};
        const bool isClockWord = LanguageRules::of(rules_.language).clockWords.contains(word.in(text_));
        if (isClockWord) amount.kind = Kind::Time;
        if (isClockWord || (match && std::ranges::count(match->word->units, "hour") > 0))
            match = words_.at(text_, skipForward(text_, word.end, isBlank));
        if (!match && isUnspaced(characterBefore(text_, skipBack(text_, amount.span.begin, isBlank))))
            match = words_.before(text_, skipBack(text_, amount.span.begin, isBlank));
        if (!match || match->word->period == DayPeriod::None || match->span.begin < minimum) return;
        // "2 hours in the morning" may be a length of time.
        if (!hasHours) amount.kind = Kind::Time;
        amount.period = match->word->period;
        amount.periodSpan = match->span;
        amount.span = amount.span.with(match->span);
    }

    void add(Amount amount) {
        Amount* last = amounts_.empty() ? nullptr : &amounts_.back();
        if (last != nullptr && !last->values.empty() && !amount.values.empty()) {
            if (amount.span.begin == last->span.end && last->scale > amount.scale && last->units.empty())
                return join(*last, amount);
            if (last->sharesWordsWith(amount) && last->scale == 0 && amount.scale > 0)
                last->values.push_back(last->values.front().scaled(amount.scale));
            if (last->sharesWordsWith(amount) && last->units.empty()) last->sharedUnits = amount.units;
        }
        amounts_.push_back(std::move(amount));
    }

    /// As in 3万5000 and 1億2000万.
    static void join(Amount& first, const Amount& rest) {
        const long sum = first.values.front().whole().value_or(0) + rest.values.front().whole().value_or(0);
        first.values = {{std::to_string(sum), 0}};
        first.scaleSpan.end = std::max(rest.digits.end, rest.scaleSpan.end);
        first.span.end = rest.span.end;
        first.units = rest.units;
        first.unitSpan = rest.unitSpan;
    }

    void markLists() {
        const auto isListedAfter = [&](std::size_t i) {
            return TextSpan{amounts_[i].span.end, amounts_[i + 1].span.begin}.in(text_) == ", ";
        };
        for (std::size_t first = 0, last = 0; first < amounts_.size(); first = ++last) {
            while (last + 1 < amounts_.size() && isListedAfter(last)) ++last;
            const std::span list = std::span(amounts_).subspan(first, last + 1 - first);
            // Decimal commas would blur a point on a graph or a map.
            const bool isPoint =
                list.size() > 1 && (isOneOf(characterBefore(text_, list[0].span.begin), U"([") ||
                                    std::ranges::all_of(list, [](const Amount& each) {
                                        return each.numeral && each.numeral->fraction.size() > 3;
                                    }));
            for (Amount& each : list) {
                each.isListed = list.size() > 2;
                each.mayBeLabel |=
                    isPoint && each.marks == U"." && each.units.empty() && each.groups[1].size() != 3;
            }
        }
    }

    /// Units are looked for first, since ICU takes long to list a language's numbers.
    void addSpelled() {
        constexpr std::size_t maxWordsBetween = 2;
        const std::vector<TextSpan> words = wordsOf(text_);
        for (std::size_t unit = 1; unit < words.size(); ++unit) {
            if (!words_.isUnitName(words[unit].in(text_))) continue;
            const auto next = std::ranges::upper_bound(amounts_, words[unit].begin, {},
                                                       [](const Amount& each) { return each.span.end; });
            if (next != amounts_.end() && next->span.overlaps(words[unit])) continue;
            for (std::size_t i = unit - std::min(unit, maxWordsBetween + 1); i < unit; ++i) {
                Amount amount{.kind = Kind::Spelled, .span = words[i], .digits = words[i]};
                if (next != amounts_.begin() && std::prev(next)->span.end > words[i].begin) continue;
                readAfter(amount);
                if (!amount.unitSpan.overlaps(words[unit]) || !isWorthSpelling(amount)) continue;
                const std::string_view word = words[i].in(text_);
                const bool isOne = LanguageRules::of(rules_.language).ones.contains(lowerCase(word));
                const auto value = isOne ? 1 : valueOfWord(word, rules_.language);
                if (!value) continue;
                amount.values = {{std::to_string(*value), amount.scale}};
                amounts_.insert(next, std::move(amount));
                break;
            }
        }
    }

    /// Models do not swap days and years, which most number words come with.
    static bool isWorthSpelling(const Amount& amount) {
        const Unit* unit = unitNamed(amount.units.back());
        return unit == nullptr || unit->kind != "duration";
    }

    std::string_view text_;
    const ReadingRules& rules_;
    const NumberWords& words_;
    std::optional<std::vector<TextSpan>> protected_;
    int doubtfulScale_ = 0;  // of the amount that is being read
    std::vector<Amount> amounts_;
};

}  // namespace

std::string Amount::allDigits() const {
    std::string all;
    for (const std::string& group : groups) all += group;
    return all;
}

bool Amount::sharesWordsWith(const Amount& next) const {
    constexpr std::size_t maxGapBytes = 6;
    return next.span.begin - span.end <= maxGapBytes;
}

std::optional<int> Amount::minutesOnClock() const {
    if (kind == Kind::Date || kind == Kind::Spelled || groups[0].empty() || groups[0].size() > 2 ||
        (groups.size() > 1 && groups[1].size() != 2) || (groups.size() > 2 && kind != Kind::Time))
        return {};
    const int hours = std::stoi(groups[0]);
    const int minutes = groups.size() > 1 ? std::stoi(groups[1]) : 0;
    return hours <= 24 && minutes < hour ? std::optional(hours * hour + minutes) : std::nullopt;
}

std::optional<int> Amount::minutesOfDay() const {
    const std::optional<int> minutes = minutesOnClock();
    if (!minutes) return {};
    if (*minutes >= 13 * hour || *minutes < hour) return *minutes % (24 * hour);
    if (period != DayPeriod::None) return inPeriod(*minutes, period);
    return {};
}

bool hasLocalNotation(std::string_view text) {
    for (auto run = findDigits(text, 0); run; run = findDigits(text, run->digits.end)) {
        if (run->kind == Kind::Date) return true;
        if (run->kind != Kind::Time && !run->marks.empty() &&
            (Numeral::parse(run->groups, run->marks, '.') || Numeral::parse(run->groups, run->marks, ',')))
            return true;
    }
    return false;
}

int inPeriod(int minutesOnClock, DayPeriod period) {
    const int early = minutesOnClock % (12 * hour);
    const bool isEarly = period == DayPeriod::Morning || (period == DayPeriod::Evening && early < 4 * hour) ||
                         (period == DayPeriod::Night && early < 7 * hour);
    return isEarly ? early : early + 12 * hour;
}

std::vector<Amount> readAmounts(std::string_view text, const ReadingRules& rules) {
    return AmountReader(text, rules).read();
}

}  // namespace dragoman
