#include "engine/numbers/number_mending.h"

#include "engine/numbers/number_format.h"
#include "engine/numbers/times_and_dates.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

using Kind = Amount::Kind;
using Fault = NumberPair::Fault;

// A value, its sign and its unit are each mended in a round of their own.
constexpr int maxRounds = 5;

struct Edit {
    TextSpan span;
    std::string text;
};

class Mender {
public:
    Mender(const SourceNumbers& source, std::string_view target, const NumberPair& pair)
        : source_(source),
          text_(target),
          pair_(pair),
          own_(*pair.source),
          other_(*pair.target),
          format_(NumberFormat::of(source.direction.to)) {}

    std::optional<Edit> edit() const {
        switch (pair_.fault) {
            case Fault::Value:
                return withValue();
            case Fault::NewScale:
                return {};
            case Fault::Sign:
                return withSign();
            case Fault::Unit:
                return withUnit();
            case Fault::Time:
                return withTime();
            case Fault::Date:
                return withDate();
            default:
                break;
        }
        if (pair_.isConverted || other_.kind == Kind::Time || (own_.mayBeLabel && own_.marks == other_.marks))
            return {};
        if (hasOtherDecimals()) return Edit{other_.digits, written()};
        if (const auto notation = withNotation(); notation && notation->text != notation->span.in(text_))
            return notation;
        return withMarks();
    }

private:
    std::string written() const {
        return own_.kind == Kind::Quantity && !own_.marks.empty() ? format_.write(*own_.numeral)
                                                                  : std::string(own_.digits.in(source_.text));
    }

    /// The value is right, but 2.50 has become 2.5 or 2.500.
    bool hasOtherDecimals() const {
        return own_.kind == Kind::Quantity && other_.kind == Kind::Quantity && own_.numeral &&
               other_.numeral && own_.scale == other_.scale && !own_.numeral->fraction.empty() &&
               own_.numeral->fraction != other_.numeral->fraction &&
               own_.numeral->value() == other_.numeral->value();
    }

    /// Digits of the target's own script are left as they are.
    std::optional<Edit> withNotation() const {
        const bool isAscii =
            !hasAny(other_.digits.in(text_), [](char32_t each) { return each > 0x7F && isDigit(each); });
        if (own_.groups.empty() || own_.allDigits() != other_.allDigits() || !isAscii || isCompound(own_) ||
            own_.kind == Kind::Time || own_.kind == Kind::Date ||
            (own_.marks.empty() && other_.marks.empty() && other_.groups.size() == 1) ||
            (own_.kind == Kind::Quantity && own_.scale != other_.scale && own_.values.size() == 1))
            return {};
        return Edit{other_.digits, written()};
    }

    bool isCompound(const Amount& amount) const { return hasAny(amount.scaleSpan.in(source_.text), isDigit); }

    /// A plus, and the brackets that make an amount negative in accounts.
    std::optional<Edit> withMarks() const {
        if (own_.sign == '+' && other_.sign == 0 && text_.find('+') == std::string_view::npos)
            return withSign();
        const bool isBracketed = characterBefore(source_.text, own_.span.begin) == '(' &&
                                 characterAt(source_.text, own_.span.end) == ')';
        if (!isBracketed || own_.kind != Kind::Quantity || (own_.marks.empty() && !own_.isMeasure()))
            return {};
        const std::size_t before = text_.substr(0, other_.digits.begin).find_last_of("()");
        const std::size_t after = text_.find_first_of("()", other_.digits.end);
        const bool opens = before != std::string_view::npos && text_[before] == '(';
        const bool closes = after != std::string_view::npos && text_[after] == ')';
        if ((opens && closes) || text_.find("（") != std::string_view::npos) return {};
        return Edit{other_.span,
                    (opens ? "" : "(") + std::string(other_.span.in(text_)) + (closes ? "" : ")")};
    }

    std::optional<Edit> withValue() const {
        if (own_.kind == Kind::Spelled || other_.kind == Kind::Date) return {};
        if (own_.kind == Kind::Time)
            return own_.minutesOfDay() ? wholeTime(*own_.minutesOfDay()) : Edit{other_.digits, written()};
        // The model may have converted a unit that the source only implies, or one that is not known here.
        if ((own_.units.empty() && own_.scale == 0 && !other_.units.empty()) ||
            (!own_.sharedUnits.empty() && own_.sharedUnits != other_.sharedUnits) ||
            (own_.units.size() > 1 && !isCurrency(own_.units[0]) && own_.units != other_.units))
            if (own_.allDigits() != other_.allDigits()) return {};
        // "The 1900s" is not a wrong way to say "the 20th century".
        if (continuesWord(characterAt(source_.text, own_.span.end)) && own_.values.size() < 2 &&
            own_.allDigits().size() != other_.allDigits().size())
            return {};
        const bool sharesScale =
            own_.values.size() > 1 && own_.values[1] == own_.values[0].scaled(other_.scale);
        if (own_.kind == Kind::Label || sharesScale || (own_.scale == other_.scale && !isCompound(own_)))
            return Edit{other_.digits, written()};
        const TextSpan value = other_.digits.with(other_.scaleSpan);
        if (own_.scale > 0) {
            if (hasLooseScaleWord()) return {};
            const bool touchesUnit = !other_.unitSpan.empty() && other_.unitSpan.begin == value.end &&
                                     !isUnspaced(characterAt(text_, value.end));
            return Edit{value, format_.writeScaled(own_.values.front()) + (touchesUnit ? " " : "")};
        }
        // The scale word may be what the model made of the unit, as "mil" of "miles".
        const Unit* unit =
            own_.units.size() == 1 && other_.units.empty() ? unitNamed(own_.units[0]) : nullptr;
        const bool isUnitLost = unit != nullptr && own_.allDigits() == other_.allDigits();
        return Edit{value, written() + (isUnitLost ? " " + format_.nameOf(unit->name, own_.values[0]) : "")};
    }

    /// The source's scale word, copied or translated but away from any number. It would count twice.
    bool hasLooseScaleWord() const {
        const auto isLoose = [&](const NumberWords::Match& each) {
            return each.word->scale == own_.scale && each.span.size() > 2 &&
                   !isDigit(characterBefore(text_, skipBack(text_, each.span.begin, isSpace)));
        };
        return std::ranges::any_of(NumberWords::of(source_.direction.from).allIn(text_), isLoose) ||
               std::ranges::any_of(NumberWords::of(source_.direction.to).allIn(text_), isLoose);
    }

    Edit withSign() const {
        if (other_.sign != 0) return {other_.signSpan, std::string(own_.signSpan.in(source_.text))};
        const std::size_t at = other_.unitSpan.begin == other_.span.begin && !other_.unitSpan.empty() &&
                                       own_.signSpan.end <= own_.unitSpan.begin
                                   ? other_.span.begin
                                   : other_.digits.begin;
        return {{at, at}, std::string(own_.signSpan.in(source_.text))};
    }

    std::optional<Edit> withUnit() const {
        // "One" and "two" agree with their noun in many languages.
        if (other_.kind == Kind::Spelled && other_.values.front().size() <= 2) return {};
        const std::string sign(own_.unitSpan.in(source_.text));
        const bool isSign = !hasAny(sign, isLower) && !hasAny(sign, isUnspaced);
        if (other_.units.empty()) {
            const bool isFirst = own_.unitSpan.begin < own_.digits.begin && !format_.putsCurrencyLast();
            const std::size_t at = isFirst ? other_.digits.begin : other_.span.end;
            return Edit{{at, at}, (isFirst || sign == "%" ? "" : " ") + sign};
        }
        const std::string_view wrong = other_.unitSpan.in(text_);
        const bool isAfter = other_.unitSpan.begin >= other_.digits.end;
        if (isSign && (!hasAny(wrong, isLower) || !isAfter)) return Edit{other_.unitSpan, sign};
        std::string name = isAfter ? nameOfUnit() : "";
        if (name.empty()) return isSign ? std::optional(Edit{other_.unitSpan, sign}) : std::nullopt;
        if (wrong.size() > 3 && isLower(characterAt(wrong, 0)))
            name = lowerCase(name.substr(0, 1)) + name.substr(1);
        const bool touches = other_.unitSpan.begin == other_.digits.end && !isUnspaced(characterAt(name, 0));
        return Edit{other_.unitSpan, (touches ? " " : "") + name};
    }

    /// Of the source's senses, the one of the same kind as the model's word.
    std::string nameOfUnit() const {
        std::string name;
        const auto take = [&](const Unit& own, const Unit&) { return !(name = own.name).empty(); };
        if (!anyUnitsOfOneKind(own_.units, other_.units, take)) name = bestKnownCurrency(own_.units);
        return name.empty() ? "" : format_.nameOf(name, own_.values.front());
    }

    Edit wholeTime(int minutes) const {
        return {other_.digits.with(other_.periodSpan), format_.writeTime(minutes)};
    }

    Edit withTime() const {
        const int minutes = *timeOfDay(source_, own_, other_);
        if (!format_.has24Hours() ||
            (other_.periodSpan.begin < other_.digits.begin && !other_.periodSpan.empty()))
            return wholeTime(minutes);
        const std::size_t hourEnd = skipForward(text_, other_.digits.begin, isDigit);
        if (other_.periodSpan.empty()) return {{other_.digits.begin, hourEnd}, std::to_string(minutes / 60)};
        const std::string_view rest = TextSpan{hourEnd, other_.periodSpan.begin}.in(text_);
        if (trimmed(rest).empty()) return wholeTime(minutes);
        return {other_.digits.with(other_.periodSpan),
                std::to_string(minutes / 60).append(rest.substr(0, skipBack(rest, rest.size(), isSpace)))};
    }

    std::optional<Edit> withDate() const {
        const std::string copy(own_.digits.in(source_.text));
        const int first = std::stoi(own_.groups[0]);
        const int second = std::stoi(own_.groups[1]);
        const std::optional<bool> isDayFirst = source_.isDayFirst();
        if (isDayFirst && isAmbiguous(own_) && own_.groups[2].size() == 4 &&
            *isDayFirst != format_.isDayFirst())
            return Edit{other_.digits,
                        format_.writeDate(std::stoi(own_.groups[2]), *isDayFirst ? second : first,
                                          *isDayFirst ? first : second)};
        if (other_.groups.size() != 3 || copy == other_.digits.in(text_)) return {};
        return Edit{other_.digits, copy};
    }

    const SourceNumbers& source_;
    std::string_view text_;
    const NumberPair& pair_;
    const Amount& own_;
    const Amount& other_;
    const NumberFormat& format_;
};

}  // namespace

MendedNumbers mendNumbers(const SourceNumbers& source, MappedText& target, bool aligns) {
    const IsAligned isAligned = [&](TextSpan own, TextSpan other) {
        for (std::size_t at = other.begin; aligns && at < other.end; ++at)
            if (target.originAt(at).overlaps(own)) return true;
        return false;
    };
    MendedNumbers mended;
    for (int round = 0;; ++round) {
        mended.pairs = pairNumbers(source, target.text(), isAligned);
        if (round == maxRounds) return mended;
        std::vector<std::pair<Edit, TextSpan>> edits;  // each with its origin
        for (const NumberPair& pair : mended.pairs.pairs) {
            auto edit = pair.target ? Mender(source, target.text(), pair).edit() : std::nullopt;
            if (!edit) continue;
            const bool isNotation = pair.fault == Fault::None || pair.fault == Fault::Date ||
                                    pair.fault == Fault::Time ||
                                    (pair.fault == Fault::Value && pair.source->scale == pair.target->scale &&
                                     pair.source->allDigits() == pair.target->allDigits());
            mended.changes += isNotation ? 0 : 1;
            edits.emplace_back(std::move(*edit),
                               pair.fault == Fault::Unit ? pair.source->unitSpan : pair.source->digits);
        }
        if (edits.empty()) return mended;
        std::ranges::sort(edits, std::greater(), [](const auto& each) { return each.first.span; });
        for (const auto& [edit, origin] : edits) target.replace(edit.span, edit.text, origin);
    }
}

}  // namespace dragoman
