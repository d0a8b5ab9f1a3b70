#pragma once

#include "engine/service/documents/document_translation.h"

namespace dragoman {

/// The work of DocumentTranslation::run(): the memory first, then the store, and then the model.
JobReport runDocument(std::vector<DocumentTranslation::Sentence>& sentences, Translator& translator,
                      const DocumentSetup& setup, const Progress& progress);

}  // namespace dragoman
