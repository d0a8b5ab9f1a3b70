#pragma once

#include "engine/checkpoints/checkpoint.h"
#include "engine/tokenizer/byte_bpe.h"

// What the readers of decoder-only models share.
namespace dragoman {

inline constexpr int maxContextLength = 1 << 30;

struct DecoderArchitecture {
    std::string_view name;  // Transformers' model_type
    std::string_view ggufName;
    QkNorm qkNorm = QkNorm::None;
    bool hasQkvBiases = false;
    int windowPeriod = 0;  // Gemma's: each layer has a window, but for the last of so many

    bool isGemma() const { return windowPeriod > 0; }
};

/// By either name. Null for one that Dragoman does not run.
const DecoderArchitecture* decoderArchitecture(std::string_view name);
std::string decoderArchitecturesInWords();

/// The frequencies of RoPE.
struct RopeFrequencies {
    double base = 10000;
    double factor = 1;            // that divides all
    std::vector<float> divisors;  // one for each, if there are any

    double of(int pair, int headSize) const;
};

/// A model's shape, as either format gives it.
struct DecoderShape {
    const DecoderArchitecture& architecture;
    ModelSpec spec;  // with its sizes, window, caps and attention scale
    int kvHeads = 0;
    int contextLength = 0;
    RopeFrequencies rope;
    RopeFrequencies windowRope;

    /// Fills in what follows from the architecture. Throws unless the network can have this shape.
    void complete(const fs::path& origin);
};

enum class DecoderNaming { Transformers, Gguf };

/// Throws if a tensor is missing, or has another shape or no place.
WeightSources decoderWeights(const TensorFile& file, const DecoderShape& shape, DecoderNaming naming,
                             bool isTied);

/// Whether a token that was added, but not called special, is still no text. Gemma has tokens for HTML's
/// tags.
inline bool isSteering(std::string_view piece) {
    return piece.starts_with("<|") || piece.starts_with("<\uFF5C") || piece.starts_with("<unused") ||
           piece.ends_with("think>") || piece.ends_with("answer>") ||
           (looksSpecial(piece) && piece.find('_') != std::string_view::npos);
}

std::shared_ptr<const ByteBpe> readTokenizerJson(const JsonFile& file);
std::shared_ptr<const ByteBpe> readGgufTokenizer(const JsonFile& metadata);

/// What a model's files say of how to speak to it.
struct ChatClues {
    std::string name;  // its own, if it has one
    std::string chatTemplate;
    std::vector<double> endTokens;  // not yet checked
};

/// Sets the tokenizers, end tokens, languages and prompts, by models/prompts.json.
void setChatPrompts(Checkpoint& checkpoint, const ModelFiles& files,
                    const std::shared_ptr<const ByteBpe>& bpe, const ChatClues& clues);

}  // namespace dragoman
