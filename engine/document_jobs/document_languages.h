#pragma once

#include "engine/api/routing.h"
#include "engine/documents/document.h"

namespace dragoman {

/// The languages to translate a document with: those that were `given`, or else those that it declares, if a
/// model has them, or else the `usual` ones.
Direction directionFor(const Document& document, const Direction& given, const Direction& usual,
                       const std::vector<InstalledModel>& models);

}  // namespace dragoman
