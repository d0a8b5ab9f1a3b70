#pragma once

#include "engine/checkpoints/model_files.h"
#include "engine/checkpoints/model_spec.h"
#include "engine/checkpoints/shortlist.h"
#include "engine/checkpoints/stored_tensor.h"
#include "engine/language/language_pairs.h"

namespace dragoman {

/// Where one of the network's weights comes from: stored tensors, one under the other, times a factor.
struct WeightSource {
    std::vector<StoredTensor> parts;
    float scale = 1;
};

/// By the names that network/weights.cpp uses.
using WeightSources = std::map<std::string, WeightSource>;

/// What stands around a text to ask a model for one direction.
struct Prompt {
    Tokens before;
    Tokens after;          // the end token, unless the model takes none
    Tokens decoderPrefix;  // what the decoder is fed before it writes
};

/// A model as it was published, in terms that do not depend on its family or file format.
struct Checkpoint {
    fs::path path;                          // as it was given
    std::string format;                     // for people
    std::string licence;                    // where its family tells
    std::map<std::string, fs::path> files;  // all that it consists of, by their names in a library
    ModelSpec spec;
    LanguagePairs languages = LanguagePairs::of({});
    /// For a direction that `languages` gave.
    std::function<Prompt(const Direction&)> promptFor;
    std::shared_ptr<const Tokenizer> sourceTokenizer;
    std::shared_ptr<const Tokenizer> targetTokenizer;
    /// Called only when the model has to be prepared.
    std::function<WeightSources()> openWeights;
    /// Unset if it has none.
    std::function<Shortlist()> openShortlist;
};

/// What a user has said of a model whose files do not. It lies beside them.
struct Hints {
    Direction direction;
    std::string prompt;

    bool empty() const { return direction == Direction{} && prompt.empty(); }
    void save(const fs::path& folder) const;
};

/// Recognises the model in a folder, or the one that a file belongs to. Throws an error that names the file
/// if one is missing, wrong, or of a kind that Dragoman does not run.
Checkpoint openCheckpoint(const fs::path& path, const PieceFiles& pieces = {});

/// Of the files that a published model has, those that Dragoman reads.
struct FilesToRead {
    std::vector<std::string> description;  // enough for openCheckpoint(); none if that needs the weights
    std::vector<std::string> rest;
};

/// Throws, naming `model`, if the files cannot make a model.
FilesToRead filesToRead(const std::vector<std::string>& published, const std::string& model);

}  // namespace dragoman
