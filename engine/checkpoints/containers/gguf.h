#pragma once

#include "engine/checkpoints/stored_tensor.h"
#include "engine/support/json_file.h"

namespace dragoman {

/// llama.cpp's format. Quantised tensors read as floats.
struct GgufFile {
    JsonFile metadata;
    TensorFile tensors;
};

GgufFile readGguf(const Storage& file);

}  // namespace dragoman
