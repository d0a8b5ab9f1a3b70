#include "engine/text/numbers/amounts.h"

#include <re2/re2.h>
#include <unicode/uchar.h>

#include "engine/text/language_rules.h"
#include "engine/text/numbers/digit_runs.h"
#include "engine/text/numbers/number_format.h"
#include "engine/text/numbers/spelled_numbers.h"
#include "engine/text/numbers/units.h"
#include "engine/text/protected_spans.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

using Kind = Amount::Kind;

constexpr int hour = 60;
// In bytes, between two numbers that share a word, as in "2 to 3 million" and "sections 2.1 and 2.4".
constexpr std::size_t widestSharingGap = 6;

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
        addSpelled();
        return std::move(amounts_);
    }

private:
    /// A sign and a currency, in either order.
    void readBefore(Amount& amount, std::size_t least) const {
        readSign(amount, least);
        const auto match = words_.before(text_, skipBack(text_, amount.span.begin, isBlank));
        if (!match || match->span.begin < least || match->word->units.empty()) return;
        const std::string_view sign = match->span.in(text_);
        const bool isPercent = sign == "%" && match->span.end == amount.span.begin;
        if (!isPercent && (hasAny(sign, isLower) || !std::ranges::all_of(match->word->units, isCurrency))) return;
        amount.units = match->word->units;
        amount.unitSpan = match->span;
        // Models part "US$".
        if (const std::size_t gap = match->span.begin; sign == "$" && gap > least + 1 && text_[gap - 1] == ' ') {
            const TextSpan letters{skipBack(text_, gap - 1, isUpper), gap - 1};
            const std::string joined = std::string(letters.in(text_)) + "$";
            const auto whole = words_.before(joined, joined.size());
            if (letters.begin >= least && whole->span.begin == 0 && letters.in(text_) != "A" &&
                !letters.empty() && !continuesWord(characterBefore(text_, letters.begin))) {
                amount.units = whole->word->units;
                amount.unitSpan.begin = letters.begin;
            }
        }
        amount.span.begin = amount.unitSpan.begin;
        if (amount.sign == 0) readSign(amount, least);
    }

    /// Not the dash of a range, a compound or a list.
    void readSign(Amount& amount, std::size_t least) const {
        std::size_t begin = amount.span.begin;
        if (begin <= least) return;
        const char32_t sign = previousCharacter(text_, begin);
        const char32_t before = characterBefore(text_, begin);
        const bool followsNumber = least > 0 && skipBack(text_, begin, isBlank) == least;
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
        if (begin == offset && isOneOf(characterAt(text_, begin), U"-\u2010\u2011")) nextCharacter(text_, begin);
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
                if (!isShort || !amount.units.empty()) {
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
        const bool isSureValue = amount.isMeasure() || amount.marks.size() > 1;
        if (!isCode(amount) && (isSureValue || (isNative && !isLabel(amount, mark)))) amount.kind = Kind::Quantity;
    }

    /// A part of something else, as in "v2.5" or a link. "1.5e10" and "2.45GB" are numbers all the same.
    bool isCode(const Amount& amount) {
        const std::string& first = amount.groups.front();
        if (first.size() > 1 && first.starts_with('0')) return true;
        if (amount.marks.empty()) return false;
        if (continuesWord(characterBefore(text_, amount.span.begin))) return true;
        if (!protected_) protected_ = findProtectedSpans(text_);
        for (const TextSpan& span : *protected_) {
            if (!span.overlaps(amount.digits)) continue;
            const std::string_view rest = TextSpan{amount.span.end, std::max(amount.span.end, span.end)}.in(text_);
            const bool couldBeAddress = amount.groups.size() == 4 && !amount.isMeasure() &&
                                        std::ranges::all_of(amount.groups, [](const auto& each) { return each <= "255" || each.size() < 3; });
            static const RE2 powerOrUnit(R"([eE][-+]?\d+|\^.{1,18}|[A-Za-z]{0,4}[\p{No}⁻]*)");
            if (span.begin < amount.span.begin || couldBeAddress || !RE2::FullMatch(rest, powerOrUnit)) return true;
        }
        return false;
    }

    /// Of a bare number that the language's rules would give a value.
    bool isLabel(const Amount& amount, char32_t decimalMark) const {
        // In "on May 5 300 people came", a space parts two numbers.
        if (amount.marks == U" ") return decimalMark == '.' && amount.digits.in(text_).find(' ') != std::string_view::npos;
        if (amount.marks != U"." || decimalMark != '.' || amount.groups.front().empty()) return false;
        const std::string_view before = text_.substr(0, skipBack(text_, amount.span.begin, isBlank));
        const std::string_view after = text_.substr(skipForward(text_, amount.span.end, isBlank));
        if (!hasAny(before, isWordPart) && !before.ends_with("§")) {
            const bool isShort = amount.groups[0].size() <= 2 && amount.groups[1].size() <= 2 &&
                                 !amount.groups[0].starts_with('0') && !amount.groups[1].starts_with('0');
            return isShort && (isUpper(characterAt(after, 0)) || after.starts_with(". ") ||
                               (rules_.style.hasOutline && !isLower(characterAt(after, 0))));
        }
        if (!amounts_.empty() && amounts_.back().kind == Kind::Label && amounts_.back().marks.starts_with('.') &&
            amount.span.begin - amounts_.back().span.end <= widestSharingGap)
            return true;
        return namesNext(before);
    }

    /// Whether the last word makes a name of the number after it: "section", "Fig.", "Python" or "COVID-".
    bool namesNext(std::string_view before) const {
        if (before.ends_with("§") || before.ends_with('#')) return true;
        const std::string_view bare = before.substr(0, skipBack(before, before.size(), [](char32_t each) {
            return isOneOf(each, U".:-");
        }));
        const std::size_t start = skipBack(bare, bare.size(), isLetter);
        const std::string_view word = bare.substr(start);
        const std::string lower = lowerCase(word);
        for (const std::string& label : LanguageRules::of(rules_.language).labels)
            if (isUnspaced(characterAt(label, 0)) ? lower.ends_with(label) : lower == label) return true;
        if (!hasAny(word, isUpper) || (bare.size() < before.size() && !before.ends_with('-'))) return false;
        return hasAny(bare.substr(0, start), isWordPart) || !rules_.isName || rules_.isName(word);
    }

    /// After the time, or after a word such as "o'clock", or else just before it.
    void readPeriod(Amount& amount, std::size_t least) const {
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
        if (!match || match->word->period == DayPeriod::None || match->span.begin < least) return;
        // "2 hours in the morning" may be a length of time.
        if (!hasHours) amount.kind = Kind::Time;
        amount.period = match->word->period;
        amount.periodSpan = match->span;
        amount.span = amount.span.with(match->span);
    }

    void add(Amount amount) {
        Amount* last = amounts_.empty() ? nullptr : &amounts_.back();
        if (last != nullptr && !last->values.empty() && !amount.values.empty()) {
            const std::size_t gap = amount.span.begin - last->span.end;
            if (gap == 0 && last->scale > amount.scale && last->units.empty()) return join(*last, amount);
            if (gap <= widestSharingGap && last->scale == 0 && amount.scale > 0)
                last->values.push_back(last->values.front().scaled(amount.scale));
            if (gap <= widestSharingGap && last->units.empty()) last->sharedUnits = amount.units;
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

    /// Units are looked for first, since ICU takes long to list a language's numbers.
    void addSpelled() {
        constexpr std::size_t mostWordsBetween = 2;
        const std::vector<TextSpan> words = wordsOf(text_);
        for (std::size_t unit = 1; unit < words.size(); ++unit) {
            if (!words_.isUnitName(words[unit].in(text_))) continue;
            const auto next = std::ranges::upper_bound(amounts_, words[unit].begin, {},
                                                       [](const Amount& each) { return each.span.end; });
            if (next != amounts_.end() && next->span.overlaps(words[unit])) continue;
            for (std::size_t i = unit - std::min(unit, mostWordsBetween + 1); i < unit; ++i) {
                Amount amount{.kind = Kind::Spelled, .span = words[i], .digits = words[i]};
                if (next != amounts_.begin() && std::prev(next)->span.end > words[i].begin) continue;
                readAfter(amount);
                if (!amount.unitSpan.overlaps(words[unit]) || !isWorthSpelling(amount)) continue;
                const auto value = valueOfWord(words[i].in(text_), rules_.language);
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
