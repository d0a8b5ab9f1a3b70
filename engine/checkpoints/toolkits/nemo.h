#pragma once

#include "engine/checkpoints/checkpoint.h"

namespace dragoman {

/// A part of model_config.yaml.
JsonFile nemoSection(const JsonFile& config, const std::string& key);
/// Throws, naming what it is, for any other of NeMo's models.
void requireNemoTranslator(const JsonFile& config);

/// Without its tokens.
ModelSpec readNemoSpec(const JsonFile& config, int sourceVocabulary, int targetVocabulary);
WeightSources readNemoWeights(const TensorFile& file, const ModelSpec& spec);

}  // namespace dragoman
