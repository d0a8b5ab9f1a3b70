#pragma once

#include "engine/checkpoints/stored_tensor.h"

namespace dragoman {

/// The tensor of one of GGUF's types that `data` starts with. `shape` has the outermost dimension first.
/// Throws, naming the type, if Dragoman does not read it.
StoredTensor ggmlTensor(const std::string& name, const Storage& data, std::uint32_t type,
                        std::vector<Index> shape);

}  // namespace dragoman
