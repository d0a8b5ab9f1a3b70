#include "engine/checkpoints/hugging_face/hugging_face.h"
#include "engine/checkpoints/language_tags.h"
#include "engine/tokenizer/word_tokenizer.h"

namespace dragoman {
namespace {

/// Transformers marks the last piece of a word, where fairseq had marked the others.
SharedVocabulary readFsmtVocabulary(const fs::path& file) {
    constexpr std::string_view endMark = "</w>";
    auto vocabulary = std::make_shared<Vocabulary>(Vocabulary{.file = file});
    for (std::string& piece : Vocabulary::readJson(file).pieces) {
        if (piece.ends_with(endMark))
            piece.resize(piece.size() - endMark.size());
        else if (std::ranges::count(fairseqControls, piece) == 0)
            piece += continuationMark;
        vocabulary->add(std::move(piece));
    }
    return vocabulary;
}

}  // namespace

Checkpoint openFsmt(ModelFiles& files, const Configuration& configuration) {
    using enum ModelFiles::Side;
    Checkpoint checkpoint{.format = "FSMT", .spec = bartLayoutSpec(configuration)};
    const auto languages = configuration.model.get<std::array<std::string, 2>>("langs");
    MosesOptions moses = fullMoses;
    moses.lowercases = configuration.tokenizer.get("do_lower_case", false);
    setTokenizers(
        checkpoint,
        {files.pieces(Source, {"merges.txt"}), readFsmtVocabulary(files.use("vocab-src.json")), moses},
        {files.pieces(Target, {"merges.txt"}), readFsmtVocabulary(files.use("vocab-tgt.json")), moses});
    setPrompts(checkpoint, {.named = {{canonicalLanguage(languages[0])}, {canonicalLanguage(languages[1])}}});
    checkpoint.openWeights = weightsWithFairseqPositions(files, checkpoint.spec);
    return checkpoint;
}

}  // namespace dragoman
