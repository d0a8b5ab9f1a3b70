#pragma once

#include "engine/checkpoints/checkpoint.h"
#include "engine/support/json_file.h"

// What the readers of Hugging Face folders share.
namespace dragoman {

// Far above any published model; they keep a damaged configuration from asking for absurd memory.
inline constexpr int mostWidth = 65536;
inline constexpr int mostLayers = 256;
inline constexpr int mostHeads = 256;
inline constexpr int mostVocabulary = 4'000'000;
inline constexpr int mostPositions = 1024;

Activation activationNamed(const std::string& name, const JsonFile& config);

/// Reads the start, end and banned tokens. The vocabulary sizes must be set.
void readSpecialTokens(const JsonFile& config, ModelSpec& spec);

/// The safetensors or PyTorch file beside `config`.
TensorFile openWeightsFile(const std::filesystem::path& folder);

Checkpoint openT5(const JsonFile& config);
Checkpoint openMarian(const JsonFile& config);

/// The configuration keys and tensor names that Marian shares with the BART family. Position tables are left
/// to the caller.
ModelSpec bartLayoutSpec(const JsonFile& config);
WeightSources bartLayoutWeights(const TensorFile& file, const ModelSpec& spec);

}  // namespace dragoman
