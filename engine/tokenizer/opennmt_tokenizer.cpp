#include <sentencepiece_processor.h>
#include <unicode/uchar.h>

#include "engine/text/replacing.h"
#include "engine/text/unicode.h"
#include "engine/tokenizer/opennmt.h"

namespace dragoman {
namespace {

constexpr std::string_view upperCaseBegin = "｟mrk_begin_case_region_U｠";
constexpr std::string_view upperCaseEnd = "｟mrk_end_case_region_U｠";

bool isCaseMarkup(std::string_view piece) {
    return piece == capitalMarkup || piece == upperCaseBegin || piece == upperCaseEnd;
}

MappedText inLowerCase(const MappedText& text) {
    MappedText lower;
    for (std::size_t at = 0; at < text.size();) {
        const TextSpan origin = text.originAt(at);
        lower.append(utf8Of(u_tolower(static_cast<UChar32>(nextCharacter(text.text(), at)))), origin);
    }
    return lower;
}

std::vector<OpenNmtToken> piecesOf(const OpenNmtToken& word, const std::monostate& /*none*/) {
    return {{word.text}};
}

std::vector<OpenNmtToken> piecesOf(const OpenNmtToken& word, const BpeCodes& codes) {
    std::vector<OpenNmtToken> pieces;
    for (const TextSpan& part : codes.split(word.text.text(), BpeCodes::Marks::WithTheirLetters)) {
        pieces.push_back({.joinsRight = part.end < word.text.size()});
        pieces.back().text.append(word.text, part);
    }
    return pieces;
}

std::vector<OpenNmtToken> piecesOf(const OpenNmtToken& word, const SentencePieceModel& model) {
    std::vector<OpenNmtToken> pieces;
    bool followsSpacer = false;
    const auto result = model.processor().EncodeAsImmutableProto(word.text.text());
    for (const auto& each : result.pieces()) {
        const std::string spelling = replaced(each.piece(), spaceMark, "");
        const bool wasAlone = std::exchange(followsSpacer, spelling.empty());
        if (spelling.empty()) continue;
        const bool hasSpacer = wasAlone || each.piece().starts_with(spaceMark);
        pieces.push_back(
            {.joinsLeft = !hasSpacer && !pieces.empty(), .isPreserved = wasAlone, .hasSpacer = hasSpacer});
        pieces.back().text.append(spelling, word.text.originOf({each.begin(), each.end()}));
    }
    return pieces;
}

/// Whether the next token that has a case is in capitals.
bool leadsToCapitals(std::span<const OpenNmtToken> tokens, std::size_t i) {
    using enum OpenNmtToken::Casing;
    const auto later = tokens.subspan(i + 1);
    const auto next =
        std::ranges::find_if(later, [](const OpenNmtToken& each) { return each.casing != None; });
    return next != later.end() &&
           (next->casing == Upper || (next->casing == Capital && countCharacters(next->text.text()) == 1));
}

class OpenNmtTokenizer final : public Tokenizer {
public:
    OpenNmtTokenizer(SharedVocabulary vocabulary, OpenNmtOptions options, SubwordModel subwords)
        : Tokenizer(std::move(vocabulary)), options_(std::move(options)), subwords_(std::move(subwords)) {}

    TokenizedText encodeWithSpans(std::string_view text) const override {
        std::vector<OpenNmtToken> tokens;
        for (OpenNmtToken& word : splitForOpenNmt(text, options_)) addPieces(std::move(word), tokens);
        TokenizedText encoded{.text = std::string(text)};
        bool isInRegion = false;
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            const TextSpan origin = tokens[i].text.originOf({0, tokens[i].text.size()});
            const auto add = [&](std::string_view spelling) {
                encoded.tokens.push_back(idOf(std::string(spelling)));
                encoded.spans.push_back(origin);
            };
            if (options_.caseMarkup && !isInRegion) {
                isInRegion = beginsRegion(tokens, i);
                if (isInRegion || tokens[i].casing == OpenNmtToken::Casing::Capital)
                    add(isInRegion ? upperCaseBegin : capitalMarkup);
            }
            for (const std::string& spelling : withMarks(tokens[i], i > 0 ? &tokens[i - 1] : nullptr))
                add(isCaseMarkup(spelling) ? vocabulary()->unknown : spelling);
            if (isInRegion && !(i + 1 < tokens.size() && continuesRegion(tokens, i + 1))) {
                add(upperCaseEnd);
                isInRegion = false;
            }
        }
        return encoded;
    }

    TokenizedText decodeWithSpans(std::span<const TokenId> tokens) const override {
        DecodedTokens decoded(tokens);
        bool holdsNext = false;
        bool isInRegion = false;
        bool needsCapital = false;
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            std::string spelling = spellingOf(tokens[i]);
            if (spelling.empty()) continue;
            if (isCaseMarkup(spelling)) {
                needsCapital = spelling == capitalMarkup;
                isInRegion = spelling == upperCaseBegin;
                continue;
            }
            const auto [joinsLeft, joinsRight] = takeMarksOff(spelling);
            if (!std::exchange(holdsNext, joinsRight) && !joinsLeft) decoded.append(i, " ");
            if (spelling.empty()) continue;
            if (spelling.starts_with("｟"))
                spelling = replaced(spelling, "％0020", " ");
            else if (isInRegion || needsCapital)
                spelling = isInRegion ? upperCase(spelling) : capitalized(spelling);
            needsCapital = false;
            decoded.append(i, spelling);
        }
        return decoded.finish();
    }

private:
    void addPieces(OpenNmtToken word, std::vector<OpenNmtToken>& tokens) const {
        using enum OpenNmtToken::Casing;
        if (options_.caseMarkup && !word.isPlaceholder) word.text = inLowerCase(word.text);
        std::vector<OpenNmtToken> pieces;
        if (!word.isPlaceholder)
            pieces = std::visit([&](const auto& model) { return piecesOf(word, model); }, subwords_);
        if (pieces.empty()) return tokens.push_back(std::move(word));
        pieces.front().joinsLeft = word.joinsLeft;
        if (word.joinsLeft) pieces.front().isPreserved = word.isPreserved;
        pieces.back().joinsRight = word.joinsRight;
        if (word.joinsRight && options_.joinerAnnotate) pieces.back().isPreserved = word.isPreserved;
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            pieces[i].casing = word.casing == Capital && i > 0 ? Lower : word.casing;
            pieces[i].continuesWord = i > 0;
        }
        std::ranges::move(pieces, std::back_inserter(tokens));
    }

    bool beginsRegion(std::span<const OpenNmtToken> tokens, std::size_t i) const {
        using enum OpenNmtToken::Casing;
        return tokens[i].casing == Upper ||
               (options_.softCaseRegions && tokens[i].casing == Capital &&
                countCharacters(tokens[i].text.text()) == 1 && leadsToCapitals(tokens, i));
    }

    bool continuesRegion(std::span<const OpenNmtToken> tokens, std::size_t i) const {
        using enum OpenNmtToken::Casing;
        const OpenNmtToken& token = tokens[i];
        if (!options_.softCaseRegions) return token.casing == Upper && token.continuesWord;
        if (token.casing != None)
            return token.casing == Upper ||
                   (token.casing == Capital && countCharacters(token.text.text()) == 1);
        return !token.isPlaceholder &&
               (!hasAny(token.text.text(), std::not_fn(isNumeral)) || leadsToCapitals(tokens, i));
    }

    std::vector<std::string> withMarks(const OpenNmtToken& token, const OpenNmtToken* before) const {
        std::string left;
        std::string right;
        if (options_.joinerAnnotate) {
            left = token.joinsLeft ? options_.joiner : "";
            right = token.joinsRight ? options_.joiner : "";
        } else if (options_.spacerAnnotate &&
                   (before ? !token.joinsLeft && !before->joinsRight : token.hasSpacer)) {
            left = spaceMark;
        }
        if (!token.isPreserved && !options_.joinerNew && !options_.spacerNew)
            return {left + token.text.text() + right};
        std::vector<std::string> spellings{left, token.text.text(), right};
        std::erase(spellings, "");
        return spellings;
    }

    /// Returns whether it joins on the left, and on the right.
    std::pair<bool, bool> takeMarksOff(std::string& spelling) const {
        const std::string_view mark = options_.spacerAnnotate ? spaceMark : options_.joiner;
        const bool hasLeft = spelling.starts_with(mark);
        const bool hasRight = spelling.ends_with(mark) && !options_.spacerAnnotate;
        if (hasLeft) spelling.erase(0, mark.size());
        if (hasRight) spelling.resize(spelling.size() - std::min(mark.size(), spelling.size()));
        return {hasLeft != options_.spacerAnnotate, hasRight};
    }

    OpenNmtOptions options_;
    SubwordModel subwords_;
};

}  // namespace

SharedTokenizer makeOpenNmtTokenizer(SharedVocabulary vocabulary, const OpenNmtOptions& options,
                                     SubwordModel subwords) {
    return std::make_shared<OpenNmtTokenizer>(std::move(vocabulary), options, std::move(subwords));
}

}  // namespace dragoman
