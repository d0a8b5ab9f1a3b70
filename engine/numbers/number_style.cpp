#include "engine/numbers/number_style.h"

#include <set>

#include "engine/language/language_rules.h"
#include "engine/numbers/amounts.h"
#include "engine/numbers/number_format.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

constexpr std::size_t sampleBytes = 50'000;
constexpr std::size_t maxHeadingBytes = 16;
// A text may have one slip, or quotation, for so many numbers of its own style.
constexpr int perException = 5;

/// Of a digit, a mark and a digit. Other sentences show no style, and most are such.
bool hasMarkedNumber(std::string_view line) {
    for (std::size_t at = 1; at + 1 < line.size(); ++at)
        if (isOneOf(static_cast<unsigned char>(line[at]), U".,/-") && isDigit(characterBefore(line, at)) &&
            isDigit(characterAt(line, at + 1)))
            return true;
    return false;
}

class Tally {
public:
    void add(const Amount& amount, std::string_view line, char32_t decimalMark) {
        if (amount.kind == Amount::Kind::Date) {
            dayFirst_ += std::stoi(amount.groups[0]) > 12 ? 1 : 0;
            monthFirst_ += std::stoi(amount.groups[1]) > 12 ? 1 : 0;
        }
        if (amount.marks == U"." && amount.groups[1].size() == 1 && !amount.isMeasure() &&
            !hasAny(line.substr(0, amount.span.begin), isWordPart))
            sections_.insert(amount.groups);
        if (amount.kind != Amount::Kind::Quantity) return;
        const bool isNative = Numeral::parse(amount.groups, amount.marks, decimalMark).has_value();
        const bool isForeign =
            Numeral::parse(amount.groups, amount.marks, otherMark(decimalMark)).has_value();
        // 1.250,50 is proof, and 2,5 kg is half of one.
        if (isNative != isForeign) (isNative ? native_ : foreign_) += amount.marks.size() > 1 ? 2 : 1;
    }

    NumberStyle style() const {
        NumberStyle style{.swapsMarks = foreign_ >= 2 && foreign_ > perException * native_};
        for (const std::vector<std::string>& section : sections_)
            style.hasOutline |= section[1] == "1" && sections_.contains({section[0], "2"});
        if ((dayFirst_ > 0) != (monthFirst_ > 0)) style.isDayFirst = dayFirst_ > 0;
        return style;
    }

private:
    int native_ = 0;
    int foreign_ = 0;
    int dayFirst_ = 0;
    int monthFirst_ = 0;
    std::set<std::vector<std::string>> sections_;
};

}  // namespace

NumberStyle NumberStyle::of(std::span<const std::string_view> sentences, const std::string& language) {
    Tally tally;
    std::size_t bytes = 0;
    bool hasHeading = false;
    for (const std::string_view sentence : sentences) {
        hasHeading |= sentence.size() <= maxHeadingBytes &&
                      LanguageRules::of(language).outlines.contains(lowerCase(sentence));
        if (!hasMarkedNumber(sentence)) continue;
        bytes += sentence.size();
        if (bytes > sampleBytes) break;
        for (const Amount& amount : readAmounts(sentence, {language}))
            tally.add(amount, sentence, NumberFormat::of(language).decimalMark());
    }
    NumberStyle style = tally.style();
    style.hasOutline |= hasHeading;
    return style;
}

}  // namespace dragoman
