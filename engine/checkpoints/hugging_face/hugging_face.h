#pragma once

#include "engine/checkpoints/readers.h"
#include "engine/checkpoints/tokenizer_choice.h"

namespace dragoman {

// What the readers of Hugging Face folders share.

/// A folder's configuration files.
struct Configuration {
    JsonFile model;
    JsonFile generation;
    JsonFile tokenizer;

    explicit Configuration(ModelFiles& files);
    /// Newer folders keep the decoding settings in a file of their own.
    const JsonFile& holding(const char* key) const { return generation.has(key) ? generation : model; }
};

Activation activationNamed(const std::string& name, const JsonFile& config);

/// Reads the start, end and banned tokens. The vocabulary sizes must be set.
void readSpecialTokens(const Configuration& configuration, ModelSpec& spec);

/// Notes the safetensors or PyTorch files of the folder, sharded or not, and returns what opens them.
std::function<TensorFile()> weightsOf(ModelFiles& files);

Checkpoint openT5(ModelFiles& files, const Configuration& configuration);
Checkpoint openMarian(ModelFiles& files, const Configuration& configuration);
/// M2M-100 and NLLB.
Checkpoint openM2m(ModelFiles& files, const Configuration& configuration);
Checkpoint openMbart(ModelFiles& files, const Configuration& configuration);
/// Any that decoderArchitecture() knows.
Checkpoint openDecoderOnly(ModelFiles& files, const Configuration& configuration);
/// fairseq's WMT19 models.
Checkpoint openFsmt(ModelFiles& files, const Configuration& configuration);

/// The configuration keys and tensor names that Marian shares with the BART family. Position tables are left
/// to the caller.
ModelSpec bartLayoutSpec(const Configuration& configuration);
WeightSources bartLayoutWeights(const TensorFile& file, const ModelSpec& spec);
/// What opens those, with fairseq's sinusoids.
std::function<WeightSources()> weightsWithFairseqPositions(ModelFiles& files, const ModelSpec& spec);

}  // namespace dragoman
