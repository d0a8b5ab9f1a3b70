#pragma once

#include "engine/checkpoints/model_spec.h"
#include "engine/checkpoints/stored_tensor.h"
#include "engine/checkpoints/tokenizer.h"
#include "engine/text/languages.h"

namespace dragoman {

/// Where one of the network's weights comes from: stored tensors, one under the other, times a factor.
struct WeightSource {
    std::vector<StoredTensor> parts;
    float scale = 1;
};

/// By the names that network/weights.cpp uses.
using WeightSources = std::map<std::string, WeightSource>;

/// A direction that a model knows, and what to put before the source to ask for it.
struct PromptedDirection {
    Direction direction;
    std::string prompt;
};

/// A model as it was published, in terms that do not depend on its family or file format.
struct Checkpoint {
    std::filesystem::path folder;
    ModelSpec spec;
    std::vector<PromptedDirection>
        directions;  // never empty; the languages are blank if the model names none
    std::shared_ptr<const Tokenizer> sourceTokenizer;
    std::shared_ptr<const Tokenizer> targetTokenizer;
    /// Called only when the model has to be packed.
    std::function<WeightSources()> openWeights;
};

/// Recognises the model in a folder. Throws an error that names the file if one is missing or wrong.
Checkpoint openCheckpoint(const std::filesystem::path& folder);

/// Throws unless the config.json in `folder` is of a family that Dragoman runs.
void requireSupportedFamily(const std::filesystem::path& folder);

/// Of the files that a published model has, those that Dragoman reads, with the configuration first.
/// Throws, naming `model`, if they cannot make a model.
std::vector<std::string> filesToRead(const std::vector<std::string>& published, const std::string& model);

}  // namespace dragoman
