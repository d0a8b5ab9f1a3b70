#pragma once

#include "kernels/backend.h"

namespace dragoman {

/// Plain loops that define every op. Other backends are tested against it.
std::unique_ptr<Backend> makeReferenceBackend();

}  // namespace dragoman
