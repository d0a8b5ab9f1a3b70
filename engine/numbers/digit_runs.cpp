#include "engine/numbers/digit_runs.h"

#include <unicode/uchar.h>

#include "engine/text/unicode.h"

namespace dragoman {
namespace {

std::string takeDigits(std::string_view text, std::size_t& offset) {
    std::string digits;
    while (isDigit(characterAt(text, offset)))
        digits +=
            static_cast<char>('0' + u_charDigitValue(static_cast<UChar32>(nextCharacter(text, offset))));
    return digits;
}

char32_t plainMark(char32_t mark) {
    const std::size_t variant = std::u32string_view(U"’٫٬，．：").find(mark);
    if (variant != std::u32string_view::npos) return U"'.,,.:"[variant];
    return mark != '\t' && mark != '\n' && isSpace(mark) ? ' ' : mark;
}

/// Takes in each further group that `joins` accepts.
template <class Joins>
Amount extended(Amount run, std::string_view text, const Joins& joins) {
    for (std::size_t end = run.digits.end; end < text.size();) {
        // The "h" of a time may have spaces around it.
        const std::size_t next = skipForward(text, end, isSpace);
        const bool isHour = characterAt(text, next) == 'h' && next - end <= 2;
        const char32_t mark = isHour ? 'h' : plainMark(nextCharacter(text, end));
        if (isHour) end = next > end ? skipForward(text, next + 1, isSpace) : next + 1;
        std::string group = takeDigits(text, end);
        if (group.empty() || !joins(run, mark, group)) break;
        run.groups.push_back(std::move(group));
        run.marks += mark;
        run.digits.end = end;
    }
    return run;
}

bool isUpTo(const std::string& group, int minimum, int maximum) {
    return group.size() <= 2 && std::stoi(group) >= minimum && std::stoi(group) <= maximum;
}

bool isDate(const Amount& run) {
    if (run.groups.size() != 3 || run.marks[0] != run.marks[1]) return false;
    const std::string& year = run.groups[2];
    return (year.size() == 4 || (year.size() == 2 && run.marks[0] == '/')) && isUpTo(run.groups[0], 1, 31) &&
           isUpTo(run.groups[1], 1, 31) && (isUpTo(run.groups[0], 1, 12) || isUpTo(run.groups[1], 1, 12));
}

bool isTime(const Amount& run) {
    return run.groups.size() > 1 && run.groups.size() < 4 && isUpTo(run.groups[0], 0, 24) &&
           run.groups[1].size() == 2 && isUpTo(run.groups[1], 0, 59);
}

bool joinsNumber(const Amount& run, char32_t mark, const std::string& group) {
    if (mark != ' ') return isOneOf(mark, U".,'");
    return group.size() == 3 && run.groups.front().size() <= 3 && !run.groups.front().starts_with('0') &&
           run.marks.find_first_not_of(' ') == std::u32string::npos;
}

}  // namespace

std::optional<Amount> findDigits(std::string_view text, std::size_t offset) {
    Amount first;
    first.digits.begin = first.digits.end = skipForward(text, offset, std::not_fn(isDigit));
    if (first.digits.begin == text.size()) return {};
    first.groups = {takeDigits(text, first.digits.end)};
    const auto joinedBy = [&](std::u32string_view marks, Amount::Kind kind) {
        Amount run = extended(first, text, [&](const Amount& own, char32_t mark, const auto&) {
            return own.groups.size() < 4 && isOneOf(mark, marks) &&
                   (own.marks.empty() || mark == own.marks[0]);
        });
        run.kind = kind;
        return run;
    };
    if (Amount run = joinedBy(U"/.-", Amount::Kind::Date); isDate(run)) return run;
    if (Amount run = joinedBy(U":h", Amount::Kind::Time); isTime(run)) return run;

    // The 0 of "0.5" may be left out.
    const std::size_t begin = first.digits.begin;
    if (begin > offset && text[begin - 1] == '.') {
        const char32_t before = characterBefore(text, begin - 1);
        if (before == 0 || isSpace(before) || isOneOf(before, U"($£€-−"))
            first = {.digits = {begin - 1, begin - 1}, .groups = {""}};
    }
    // No space groups the digits of a name, as in "ICD-9 250.00".
    const bool endsName =
        isUpper(characterBefore(text, begin > 0 && text[begin - 1] == '-' ? begin - 1 : begin)) &&
        first.groups[0].size() < 3;
    return extended(std::move(first), text, [&](const Amount& run, char32_t mark, const std::string& group) {
        return (mark != ' ' || !endsName) && joinsNumber(run, mark, group);
    });
}

}  // namespace dragoman
