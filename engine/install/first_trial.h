#pragma once

#include "engine/install/catalogue.h"
#include "engine/model/model.h"

namespace dragoman {

/// Has a new model translate a sample. Returns why it is suspect, or blank if the answer ends by itself and
/// is in the language that was asked for.
std::string suspicionOf(const std::shared_ptr<const Model>& model);

/// Throws ModelUnusable unless the model comes near the known answer.
void requireKnownAnswer(const std::shared_ptr<const Model>& model, const KnownAnswer& known);

}  // namespace dragoman
