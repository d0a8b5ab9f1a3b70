#include <re2/re2.h>

#include "engine/language/language_rules.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"
#include "engine/tokenizer/moses.h"

namespace dragoman {
namespace {

bool isLetterOrDigit(char32_t character) {
    return isMosesLetter(character) || isDigit(character);
}

class MosesSplitter {
public:
    MosesSplitter(const TracedText& text, const MosesOptions& options, const std::string& language)
        : options_(options), language_(language), rules_(LanguageRules::of(language)) {
        for (const TracedCharacter& each : text) {
            if (isSpace(each.value) && !text_.empty() && text_.back().value != ' ') text_.push_back({' '});
            if (!isSpace(each.value) && each.value >= ' ') text_.push_back(each);
        }
        if (!text_.empty() && text_.back().value == ' ') text_.pop_back();
    }

    MappedText split() const {
        std::vector<TextSpan> words;  // in characters
        for (std::size_t i = 0; i < text_.size(); ++i) {
            if (at(i) == ' ') continue;
            if (i == 0 || at(i - 1) == ' ' || breaksBefore(i)) words.push_back({i});
            words.back().end = i + 1;
        }
        MappedText result;
        for (std::size_t i = 0; i < words.size(); ++i) {
            TextSpan word = words[i];
            if (at(word.end - 1) == '.' && word.size() > 1 &&
                !keepsDot({word.begin, word.end - 1}, i + 1 < words.size() ? at(words[i + 1].begin) : 0)) {
                write({word.begin, word.end - 1}, result);
                word.begin = word.end - 1;
            }
            write(word, result);
        }
        return result;
    }

private:
    /// 0 beyond either end.
    char32_t at(std::size_t index) const { return index < text_.size() ? text_[index].value : 0; }

    bool isSplitDash(std::size_t i) const {
        return options_.splitsDashes && at(i) == '-' && isLetterOrDigit(at(i - 1)) &&
               isLetterOrDigit(at(i + 1));
    }

    bool standsAlone(std::size_t i) const {
        const auto parts = [](char32_t neighbour) { return neighbour != 0 && !isNumeral(neighbour); };
        switch (at(i)) {
            case '-':
                return isSplitDash(i);
            case ',':
                return parts(at(i - 1)) || parts(at(i + 1)) || at(i + 1) == 0;
            case '.':
                return at(i - 1) == '.' || at(i + 1) == '.' || (at(i + 1) == '\'' && at(i + 2) == 0);
            case '\'':
                return !hasElisions() || (at(i - 1) != 0 && at(i + 1) != 0 && !isInsideWord(i));
            default:
                return at(i) != '`' && !isLetterOrDigit(at(i));
        }
    }

    bool hasElisions() const { return language_ == "en" || language_ == "fr" || language_ == "it"; }

    bool isInsideWord(std::size_t apostrophe) const {
        const char32_t before = at(apostrophe - 1);
        return (isMosesLetter(before) || (language_ == "en" && isNumeral(before))) &&
               isMosesLetter(at(apostrophe + 1));
    }

    bool breaksBefore(std::size_t i) const {
        if (at(i - 1) == '.' && at(i) == '.') return false;
        if (standsAlone(i - 1) || standsAlone(i)) return true;
        if (language_ != "en") return at(i - 1) == '\'' && isInsideWord(i - 1);
        return at(i) == '\'' && isInsideWord(i) && (isMosesLetter(at(i - 1)) || at(i + 1) == 's');
    }

    /// Whether a dot after `word` is a part of it.
    bool keepsDot(TextSpan word, char32_t next) const {
        std::string stem;
        for (std::size_t i = word.begin; i < word.end; ++i) stem += utf8Of(at(i));
        if (stem.ends_with('.') || isLower(next) || (contains(stem, ".") && hasAny(stem, isMosesLetter)))
            return true;
        if (rules_.numberedPrefixes.contains(stem)) return isDigit(next);
        if (word.size() == 1 &&
            (isUpper(at(word.begin)) || (rules_.dotsSmallLetters && isLower(at(word.begin)))))
            return true;
        static const RE2 ordinal("[1-9][0-9]?|X{0,2}(IX|IV|V?I{0,3})");
        return rules_.prefixes.contains(stem) || (rules_.dotsOrdinals && RE2::FullMatch(stem, ordinal));
    }

    void write(TextSpan word, MappedText& result) const {
        if (result.size() > 0) result.append(" ", {});
        for (std::size_t i = word.begin; i < word.end; ++i) {
            const auto* escape = std::ranges::find_if(
                mosesEscapes, [&](const auto& each) { return char32_t(each.first) == at(i); });
            if (isSplitDash(i))
                result.append(mosesDash, text_[i].origin);
            else if (options_.escapes && escape != mosesEscapes.end())
                result.append(escape->second, text_[i].origin);
            else
                result.append(utf8Of(at(i)), text_[i].origin);
        }
    }

    const MosesOptions& options_;
    const std::string& language_;
    const LanguageRules& rules_;
    TracedText text_;  // with single spaces, and none at its ends
};

}  // namespace

MappedText mosesSplit(const TracedText& text, const MosesOptions& options, const std::string& language) {
    return MosesSplitter(text, options, language).split();
}

}  // namespace dragoman
