#pragma once

#include "engine/checkpoints/model_files.h"
#include "engine/checkpoints/model_spec.h"
#include "engine/checkpoints/shortlist.h"
#include "engine/checkpoints/stored_tensor.h"
#include "engine/language/language_pairs.h"
#include "engine/tokenizer/moses.h"
#include "engine/types/prompt_extras.h"

namespace dragoman {

/// Where one of the network's weights comes from: stored tensors, one under the other, times a factor.
struct WeightSource {
    std::vector<StoredTensor> parts;
    float scale = 1;
    bool hasUnequalParts = false;  // whose reader has checked each
};

/// By the names that network/weights.cpp uses.
using WeightSources = std::map<std::string, WeightSource>;

/// What stands around a text to ask a model for one direction.
struct Prompt {
    Tokens before;
    Tokens after;          // the end token, unless the model takes none
    Tokens decoderPrefix;  // what the decoder is fed before it writes
};

/// What the format of such a model ends in.
inline constexpr std::string_view decoderOnlyMark = ", decoder-only";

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
    /// The same of a decoder-only model, with those extras that it has a template for.
    std::function<Prompt(const Direction&, const PromptExtras&)> promptWith;
    PromptAbilities abilities;
    // Without Moses.
    SharedTokenizer sourceTokenizer;
    SharedTokenizer targetTokenizer;
    /// Optional: what Moses does on one side of a direction, if anything.
    std::function<std::optional<MosesOptions>(const Direction&, ModelFiles::Side)> mosesFor;
    /// Called only when the model has to be prepared.
    std::function<WeightSources()> openWeights;
    /// Unset if it has none.
    std::function<Shortlist()> openShortlist;
    /// For those of `files` that hold much else, such as the state of training: the parts of one that will
    /// do.
    std::map<std::string, std::function<std::vector<Storage>()>> extracts;
    std::string recipe;  // its entry in models/prompts.json, if it has one of its own
    Hints hints;
    bool takesWordsHint = false;

    /// With Moses, whose rules are the language's.
    SharedTokenizer tokenizerFor(const Direction& direction, ModelFiles::Side side) const;
};

/// Recognises the model in a folder, or the one that a file belongs to. Throws an error that names the file
/// if one is missing, wrong, or of a kind that Dragoman does not run.
Checkpoint openCheckpoint(const fs::path& path, const Hints& hints = {});

/// Of the files that a published model has, those that Dragoman reads.
struct FilesToRead {
    std::vector<std::string> description;  // enough for openCheckpoint(); none if that needs the weights
    std::vector<std::string> rest;
};

/// Throws, naming `model`, if the files cannot make a model.
FilesToRead filesToRead(const std::vector<std::string>& published, const std::string& model);

}  // namespace dragoman
