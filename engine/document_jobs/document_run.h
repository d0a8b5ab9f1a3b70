#pragma once

#include "engine/document_jobs/document_translation.h"

namespace dragoman {

/// The work of DocumentTranslation::run(): the memory first, then the store, and then the model.
JobReport runDocument(std::vector<DocumentTranslation::Sentence>& sentences, const DocumentSetup& setup,
                      const Progress& progress);

}  // namespace dragoman
