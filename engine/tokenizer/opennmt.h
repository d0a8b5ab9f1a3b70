#pragma once

#include <variant>

#include "engine/support/json_file.h"
#include "engine/text/mapped_text.h"
#include "engine/tokenizer/bpe_codes.h"
#include "engine/tokenizer/sentence_piece.h"

// OpenNMT's tokenizer, pyonmttok. It splits text by kinds of character, and marks where it did so.
namespace dragoman {

inline constexpr std::string_view usualJoiner = "\uFFED";
inline constexpr std::string_view capitalMarkup = "｟mrk_case_modifier_C｠";

/// By pyonmttok's names.
struct OpenNmtOptions {
    enum class Mode { None, Space, Char, Conservative, Aggressive };

    Mode mode = Mode::Conservative;
    std::string joiner{usualJoiner};
    bool joinerAnnotate = false;
    bool joinerNew = false;
    bool spacerAnnotate = false;
    bool spacerNew = false;
    bool caseMarkup = false;
    bool softCaseRegions = false;
    bool noSubstitution = false;
    bool preservePlaceholders = false;
    bool preserveSegmentedTokens = false;
    bool segmentCase = false;
    bool segmentNumbers = false;
    bool segmentAlphabetChange = false;
    std::vector<int> segmentAlphabet;  // ICU's scripts

    /// Throws, naming it, for an option that is not implemented.
    static OpenNmtOptions read(const JsonFile& options);

    bool operator==(const OpenNmtOptions&) const = default;
};

using SubwordModel = std::variant<std::monostate, BpeCodes, SentencePieceModel>;

SharedTokenizer makeOpenNmtTokenizer(SharedVocabulary vocabulary, const OpenNmtOptions& options,
                                     SubwordModel subwords);

/// A word or a piece of one, before it gets its marks.
struct OpenNmtToken {
    enum class Casing { None, Lower, Capital, Upper, Mixed };

    MappedText text;
    Casing casing = Casing::None;
    bool joinsLeft = false;
    bool joinsRight = false;
    bool isPreserved = false;  // its marks are tokens of their own
    bool isPlaceholder = false;
    bool hasSpacer = false;  // from SentencePiece
    bool continuesWord = false;
};

std::vector<OpenNmtToken> splitForOpenNmt(std::string_view text, const OpenNmtOptions& options);

}  // namespace dragoman
