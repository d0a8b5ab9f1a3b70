#include "engine/checkpoints/tokenizer_choice.h"

#include <re2/re2.h>
#include <future>

#include "engine/support/remedies.h"
#include "engine/support/unpacker.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"
#include "engine/tokenizer/word_tokenizer.h"

namespace dragoman {
namespace {

enum class Marks { None, Spacers, Continuations, Joiners };

Index countPieces(const Vocabulary& vocabulary, const char* pattern) {
    const RE2 form(pattern);
    return std::ranges::count_if(vocabulary.pieces,
                                 [&](const std::string& each) { return RE2::PartialMatch(each, form); });
}

Marks marksOf(const Vocabulary& vocabulary) {
    std::array<int, 4> counts{};
    for (const std::string& piece : vocabulary.pieces) {
        const Marks own = piece.starts_with(spaceMark) ? Marks::Spacers
                          : piece.ends_with(continuationMark) && piece != continuationMark
                              ? Marks::Continuations
                          : contains(piece, usualJoiner) ? Marks::Joiners
                                                         : Marks::None;
        if (own != Marks::None) ++counts.at(static_cast<std::size_t>(own));
    }
    return static_cast<Marks>(std::ranges::max_element(counts) - counts.begin());
}

MosesOptions mosesShownBy(const Vocabulary& vocabulary) {
    const auto isEscape = [&](const auto& each) { return vocabulary.ids.contains(std::string(each.second)); };
    return {.splitsDashes = vocabulary.ids.contains(std::string(mosesDash)),
            .escapes = std::ranges::any_of(mosesEscapes, isEscape)};
}

/// In text that nothing has split, words end in commas.
bool wasSplitIntoWords(const Vocabulary& vocabulary) {
    return vocabulary.ids.contains(",") &&
           countPieces(vocabulary, R"(\pL,$)") <= std::ssize(vocabulary.pieces) / 2000;
}

OpenNmtOptions openNmtShownBy(const Vocabulary& vocabulary, Marks marks) {
    using enum OpenNmtOptions::Mode;
    const bool hasCaseMarkup = vocabulary.ids.contains(std::string(capitalMarkup));
    return {.mode = countPieces(vocabulary, R"(\pL-|\d[.,]\d|\d\pL)") > 0 ? Conservative : Aggressive,
            .joinerAnnotate = marks != Marks::Spacers,
            .spacerAnnotate = marks == Marks::Spacers,
            .caseMarkup = hasCaseMarkup,
            .preserveSegmentedTokens = hasCaseMarkup,
            .segmentCase = hasCaseMarkup};
}

void takeWordsHint(const std::string& words, const fs::path& origin, Marks marks, TokenizerFiles& chosen) {
    const MosesOptions moses = std::exchange(chosen.moses, {}).value_or(mosesShownBy(*chosen.vocabulary));
    chosen.openNmt.reset();
    if (words == "moses") {
        chosen.moses = moses;
    } else if (words == "aggressive" || words == "conservative") {
        chosen.openNmt = openNmtShownBy(*chosen.vocabulary, marks);
        chosen.openNmt->mode =
            words == "aggressive" ? OpenNmtOptions::Mode::Aggressive : OpenNmtOptions::Mode::Conservative;
    } else if (words.starts_with('{')) {
        chosen.openNmt = OpenNmtOptions::read({origin, parseJsonObject(words, "the tokenizer's options")});
    } else if (words != "none") {
        throw Error(
            "\"{}\" is no way to split words. They are none, moses, aggressive, conservative, and the "
            "options of OpenNMT's tokenizer in JSON",
            printable(words));
    }
}

bool isSentencePiece(const fs::path& file) {
    return SentencePieceModel::recognizes(Unpacker(file).next());
}

SubwordModel readSubwords(const TokenizerFiles& side) {
    if (side.pieces.empty()) return {};
    const std::string bytes = readUnpacked(side.pieces, maxVocabularyBytes);
    if (!side.vocabulary || SentencePieceModel::recognizes(bytes))
        return SentencePieceModel(bytes, side.pieces);
    return BpeCodes(bytes, side.pieces);
}

/// Whether it can give a fair share of the vocabulary's pieces. One vocabulary may serve two subword models.
bool fits(const SubwordModel& subwords, const Vocabulary& vocabulary) {
    static const RE2 marked("(?:\u2581|\uFFED)?(\\pL{2,})(?:@@|\uFFED)?");
    const auto* pieces = std::get_if<SentencePieceModel>(&subwords);
    const auto* codes = std::get_if<BpeCodes>(&subwords);
    if (pieces == nullptr && codes == nullptr) return true;
    constexpr std::size_t samples = 500;
    int all = 0;
    int known = 0;
    for (std::size_t i = 0; i < vocabulary.pieces.size(); i += vocabulary.pieces.size() / samples + 1) {
        std::string letters;
        if (!RE2::FullMatch(vocabulary.pieces[i], marked, &letters)) continue;
        ++all;
        known += (codes != nullptr ? codes->gives(letters) : pieces->gives(letters)) ? 1 : 0;
    }
    return 5 * known >= 2 * all;
}

bool haveSameBytes(const fs::path& a, const fs::path& b) {
    return a == b || (!a.empty() && !b.empty() && fs::file_size(a) == fs::file_size(b) &&
                      readUnpacked(a, maxVocabularyBytes) == readUnpacked(b, maxVocabularyBytes));
}

/// Without copies, and without the scripts and corpora that only have such a name.
std::vector<std::string> thoseThatFit(const ModelFiles& files, const std::vector<std::string>& names,
                                      const SharedVocabulary& vocabulary) {
    std::vector<std::string> fitting;
    for (const std::string& name : names) {
        const fs::path file = files.locate(name);
        const auto isSame = [&](const std::string& other) {
            return haveSameBytes(file, files.locate(other));
        };
        try {
            if (std::ranges::none_of(fitting, isSame) && fits(readSubwords({file, vocabulary}), *vocabulary))
                fitting.push_back(name);
        } catch (const FileError&) {
            continue;
        }
    }
    return fitting;
}

/// The subword models of the folder that may be meant.
std::vector<std::string> namesInFolder(const ModelFiles& files, ModelFiles::Side side,
                                       const TokenizerClues& clues, Marks marks) {
    std::vector<std::string> all =
        files.matching(R"(.*\.(model|spm|bpe)|bpe[._-]?\d+k?|merges\.txt|(.*[._-])?(bpe)?codes?([._-].*)?)");
    std::erase_if(all, [&](const std::string& name) {
        return marks != Marks::Joiners &&
               isSentencePiece(files.locate(name)) != (marks != Marks::Continuations);
    });
    if (all.size() > 1) all = thoseThatFit(files, all, clues.vocabulary);
    const bool isSource = side == ModelFiles::Side::Source;
    const auto namedFor = [](const std::string& words) {
        return [form = std::make_shared<RE2>(fmt::format(R"((^|[._])({})(\d+k?)?($|[._]))", words))](
                   const std::string& name) { return RE2::PartialMatch(name, *form); };
    };
    std::vector<std::string> own;
    std::ranges::copy_if(all, std::back_inserter(own),
                         namedFor((isSource ? "source|src" : "target|tgt|trg") +
                                  (clues.language.empty() ? "" : "|" + RE2::QuoteMeta(clues.language))));
    if (isSource && all.size() > 1) std::erase_if(all, namedFor("target|tgt|trg"));
    return own.empty() ? all : own;
}

fs::path findSubwords(ModelFiles& files, ModelFiles::Side side, const TokenizerClues& clues, Marks marks) {
    fs::path found = files.findPieces(side, clues.names);
    if (found.empty() && (marks != Marks::None || clues.leavesWordsToUser)) {
        const std::vector<std::string> names = namesInFolder(files, side, clues, marks);
        if (names.size() > 1)
            throw PiecesMissing(files.folder(), "has both {} and {}. Remove one, or {}", names[0], names[1],
                                remedy::nameTokenizers);
        found = files.findPieces(side, names);
    }
    // One file often serves both sides.
    if (found.empty() && side == ModelFiles::Side::Target) found = files.sourcePieces();
    // Joiners on signs alone need no subwords.
    const bool cutsWords = marks == Marks::Joiners ? countPieces(*clues.vocabulary, "\\p{Ll}\uFFED$") >
                                                         std::ssize(clues.vocabulary->pieces) / 50
                                                   : marks != Marks::None;
    if (!found.empty() || !(clues.needsPieces || cutsWords)) return found;
    return files.pieces(side, {!clues.names.empty()      ? clues.names.front()
                               : marks == Marks::Spacers ? "sentencepiece.model"
                                                         : "bpe.codes"});
}

SharedTokenizer makeTokenizer(const TokenizerFiles& side, int size, bool isSource) {
    SubwordModel subwords = readSubwords(side);
    const auto* pieces = std::get_if<SentencePieceModel>(&subwords);
    auto* codes = std::get_if<BpeCodes>(&subwords);
    if (pieces != nullptr && (!side.openNmt || (side.openNmt->mode == OpenNmtOptions::Mode::None &&
                                                !side.openNmt->joinerAnnotate)))
        return pieces->tokenizer(side.vocabulary, size);
    if (codes != nullptr && !side.openNmt && marksOf(*side.vocabulary) != Marks::Continuations)
        throw FileError(
            side.pieces,
            "needs OpenNMT's tokenizer to split the words, as the model's pieces do not end in {}",
            continuationMark);
    // WMT19's models come with the source's codes alone, as the target is only joined.
    if (isSource && !fits(subwords, *side.vocabulary))
        throw FileError(side.pieces,
                        "does not match the model: it cannot give most of the vocabulary's pieces");
    SharedTokenizer made = side.openNmt
                               ? makeOpenNmtTokenizer(side.vocabulary, *side.openNmt, std::move(subwords))
                           : codes != nullptr ? makeBpeTokenizer(side.vocabulary, std::move(*codes))
                                              : makeWordTokenizer(side.vocabulary);
    made->requireSize(size);
    return made;
}

}  // namespace

TokenizerFiles findTokenizer(ModelFiles& files, ModelFiles::Side side, const TokenizerClues& clues) {
    const Vocabulary& vocabulary = *clues.vocabulary;
    const Marks marks = marksOf(vocabulary);
    TokenizerFiles chosen{{}, clues.vocabulary, clues.moses, clues.openNmt, true};
    const Hints::Side& hints = files.hintsFor(side);
    if (!files.hints().isComplete || !hints.subwords.empty())
        chosen.pieces = findSubwords(files, side, clues, marks);
    if (!hints.words.empty()) {
        takeWordsHint(hints.words, files.folder(), marks, chosen);
    } else if (!chosen.moses && !chosen.openNmt) {
        const bool hasSentencePiece = !chosen.pieces.empty() && isSentencePiece(chosen.pieces);
        if (marks == Marks::Joiners || (marks == Marks::Spacers && !hasSentencePiece))
            chosen.openNmt = openNmtShownBy(vocabulary, marks);
        else if (!hasSentencePiece && (marks != Marks::None || !clues.leavesWordsToUser) &&
                 wasSplitIntoWords(vocabulary))
            chosen.moses = mosesShownBy(vocabulary);
    }
    return chosen;
}

void setTokenizers(Checkpoint& checkpoint, const TokenizerFiles& source, const TokenizerFiles& target) {
    const ModelSpec& spec = checkpoint.spec;
    // An import leaves one file under both names.
    const bool isShared = source.vocabulary == target.vocabulary && source.openNmt == target.openNmt &&
                          spec.encoder.vocabulary == spec.decoder.vocabulary &&
                          haveSameBytes(source.pieces, target.pieces);
    auto other = std::async(isShared ? std::launch::deferred : std::launch::async, makeTokenizer, target,
                            spec.decoder.vocabulary, false);
    checkpoint.sourceTokenizer = makeTokenizer(source, spec.encoder.vocabulary, true);
    checkpoint.targetTokenizer = isShared ? checkpoint.sourceTokenizer : other.get();
    checkpoint.mosesFor = [first = source.moses, second = target.moses](const Direction& /*direction*/,
                                                                        ModelFiles::Side side) {
        return side == ModelFiles::Side::Source ? first : second;
    };
    checkpoint.takesWordsHint = source.heedsHints;
}

}  // namespace dragoman
