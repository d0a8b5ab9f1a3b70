#pragma once

#include "engine/text/mapped_text.h"
#include "engine/tokenizer/tokenizer.h"

// The preparation of text that the Moses toolkit brought in, and that many models were trained with.
namespace dragoman {

struct MosesOptions {
    /// Full also makes CJK punctuation plain, and drops control characters.
    enum class Normalizer { None, Plain, Full };

    Normalizer normalizer = Normalizer::None;
    bool splits = true;  // if not, text goes in as it is, and only what comes out is joined
    bool splitsDashes = false;
    bool escapes = false;
    bool lowercases = false;
};

/// Splits text into words before `inner` sees it, and joins the words that `inner` gives.
SharedTokenizer withMoses(SharedTokenizer inner, const MosesOptions& options, const std::string& language);

// Its three steps. The languages are without a region.

/// A character, and the part of the user's text that it stands for.
struct TracedCharacter {
    char32_t value = 0;
    TextSpan origin;
};
using TracedText = std::vector<TracedCharacter>;

/// Makes punctuation plain.
void mosesNormalize(TracedText& text, MosesOptions::Normalizer normalizer, const std::string& language);
/// The words, with one space between them.
MappedText mosesSplit(const TracedText& text, const MosesOptions& options, const std::string& language);
/// Undoes that.
TokenizedText mosesJoin(const TokenizedText& words, const std::string& language);

inline constexpr std::string_view mosesDash = "@-@";
inline constexpr std::array<std::pair<char, std::string_view>, 8> mosesEscapes{{{'&', "&amp;"},
                                                                                {'|', "&#124;"},
                                                                                {'<', "&lt;"},
                                                                                {'>', "&gt;"},
                                                                                {'\'', "&apos;"},
                                                                                {'"', "&quot;"},
                                                                                {'[', "&#91;"},
                                                                                {']', "&#93;"}}};

/// A letter, or a mark that a script writes its words with.
bool isMosesLetter(char32_t character);

}  // namespace dragoman
