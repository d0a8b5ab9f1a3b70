#include "engine/numbers/labels.h"

#include <re2/re2.h>

#include "engine/language/language_rules.h"
#include "engine/numbers/digit_runs.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

std::string_view textBefore(std::string_view text, std::size_t offset) {
    return text.substr(0, skipBack(text, offset, isSpace));
}

std::string_view lastWordOf(std::string_view text) {
    return text.substr(skipBack(text, text.size(), isLetter));
}

/// Check digits, or a year, after a grouped number. The second number of a range would be the larger.
bool hasSuffix(const Amount& amount, std::string_view text, const NumberWords& words) {
    const std::size_t end = amount.digits.end;
    if (amount.isMeasure() || !amount.numeral->isGrouped || !isOneOf(characterAt(text, end), U"-/") ||
        !isDigit(characterAt(text, end + 1)))
        return false;
    const Amount suffix = *findDigits(text, end + 1);
    const auto word = words.at(text, skipForward(text, suffix.digits.end, isSpace));
    if (!suffix.marks.empty() || (word && word->word->period == DayPeriod::None)) return false;
    return suffix.groups[0].size() < amount.allDigits().size() + (text[end] == '/' ? 1 : 0);
}

bool couldBeAddress(const Amount& amount) {
    return amount.groups.size() == 4 && !amount.isMeasure() &&
           std::ranges::all_of(amount.groups,
                               [](const auto& each) { return each <= "255" || each.size() < 3; });
}

/// As "section", "Fig." and "the PIN is" do.
bool endsInLabel(std::string_view before, const LanguageRules& rules) {
    if (before.ends_with("§") || before.ends_with('#') || before.ends_with("°")) return true;
    const auto isStop = [](char32_t each) { return isOneOf(each, U".:-"); };
    const std::string bare = lowerCase(before.substr(0, skipBack(before, before.size(), isStop)));
    const std::string_view word = lastWordOf(bare);
    const std::string_view subject =
        rules.copulas.contains(word) ? lastWordOf(textBefore(bare, bare.size() - word.size())) : word;
    return rules.identifiers.contains(subject) || rules.outlines.contains(word) ||
           std::ranges::any_of(rules.labels, [&](const std::string& label) {
               return isUnspaced(characterAt(label, 0)) ? word.ends_with(label) : word == label;
           });
}

/// As "Python" and "COVID-" do.
bool endsInName(std::string_view before, const ReadingRules& rules) {
    if (before.ends_with('-')) before.remove_suffix(1);
    const std::string_view word = lastWordOf(before);
    return hasAny(word, isUpper) && (hasAny(before.substr(0, before.size() - word.size()), isWordPart) ||
                                     !rules.isName || rules.isName(word));
}

bool numbersHeading(const Amount& amount, std::string_view after, const NumberStyle& style) {
    const bool isShort = std::ranges::all_of(
        amount.groups, [](const std::string& group) { return group.size() <= 2 && !group.starts_with('0'); });
    const char32_t next = characterAt(after, 0);
    return isShort && (isUpper(next) || after.starts_with(". ") || (style.hasOutline && !isLower(next)));
}

/// As in "at 18.45", "fixed in 3.11", "ICD-9 250.00" and "Web 2.0". Left as it is, none of these can be read
/// 1,000 times off.
bool mayBeLabel(const Amount& amount, std::string_view before, std::string_view after,
                const LanguageRules& rules) {
    const std::string word = lowerCase(lastWordOf(before));
    const std::string_view next = after.substr(0, skipForward(after, 0, isLower));
    if (amount.groups[1] == "0" && hasAny(lastWordOf(before), isUpper)) return true;
    if (amount.groups[1].size() > 2 || !(next.empty() || rules.smallWords.contains(next))) return false;
    static const RE2 standard(R"(\p{Lu}{2}-\d+$)");
    if (RE2::PartialMatch(before, standard)) return true;
    const std::optional<int> minutes = amount.minutesOnClock();
    return rules.labelCues.contains(word) || (minutes && *minutes % 5 == 0 && rules.clockCues.contains(word));
}

}  // namespace

bool isInCode(const Amount& amount, std::string_view text, std::span<const TextSpan> protectedSpans,
              const NumberWords& words) {
    const std::string& first = amount.groups.front();
    if (first.size() > 1 && first.starts_with('0')) return true;
    if (amount.marks.empty()) return false;
    if (continuesWord(characterBefore(text, amount.span.begin)) || hasSuffix(amount, text, words))
        return true;
    return std::ranges::any_of(protectedSpans, [&](const TextSpan& span) {
        if (!span.overlaps(amount.digits)) return false;
        static const RE2 powerOrUnit(R"([eE][-+]?\d+|\^.{1,18}|[A-Za-z]{0,4}[\p{No}⁻]*)");
        const std::string_view rest = TextSpan{amount.span.end, std::max(amount.span.end, span.end)}.in(text);
        return span.begin < amount.span.begin || couldBeAddress(amount) || !RE2::FullMatch(rest, powerOrUnit);
    });
}

Labelling labellingOf(const Amount& amount, const Amount* previous, std::string_view text,
                      const ReadingRules& rules) {
    using enum Labelling;
    if (amount.marks.empty() || amount.marks.find_first_not_of('.') != std::u32string::npos ||
        amount.groups[0].empty())
        return No;
    const LanguageRules& language = LanguageRules::of(rules.language);
    const std::string_view before = textBefore(text, amount.span.begin);
    if (endsInLabel(before, language)) return Yes;
    if (amount.numeral->isGrouped) return No;

    const std::string_view after = text.substr(skipForward(text, amount.span.end, isSpace));
    if (!hasAny(before, isWordPart)) return numbersHeading(amount, after, rules.style) ? Yes : No;
    const bool isInSeries = previous != nullptr && previous->kind == Amount::Kind::Label &&
                            previous->marks.starts_with('.') && previous->sharesWordsWith(amount);
    if (isInSeries || endsInName(before, rules)) return Yes;
    return mayBeLabel(amount, before, after, language) ? Perhaps : No;
}

}  // namespace dragoman
