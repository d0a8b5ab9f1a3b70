#pragma once

#include "engine/support/json_file.h"
#include "platform/files.h"

// Small decoder-only models with seeded weights, and a tokenizer of bytes with a few merges.
namespace dragoman::testing {

/// A Gemma 3, as it has most of what the others have, in ChatML's frame. `config` changes its configuration.
fs::path writeDecoder(const fs::path& folder, const Json& config = Json::object());

/// The same model, with its matrices in Q4_0, which holds them exactly. `metadata` changes its header.
fs::path writeDecoderAsGguf(const fs::path& file, const Json& metadata = Json::object());

}  // namespace dragoman::testing
