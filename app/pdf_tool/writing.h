#pragma once

#include "app/pdf_tool/objects.h"
#include "engine/documents/pdf/protocol/plan.h"

namespace dragoman::pdf {

/// These change the file in memory. The first gives an Outcome and then the new PDF, and the second only a PDF.
std::string writtenByPlan(QPDF& file, const Plan& plan);
std::string writtenTurned(QPDF& file, const std::vector<TurnedPage>& pages);

}  // namespace dragoman::pdf
