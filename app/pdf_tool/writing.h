#pragma once

#include "app/pdf_tool/objects.h"
#include "engine/documents/pdf/protocol/plan.h"

namespace dragoman::pdf {

/// These change the file in memory. The first prints an Outcome and then the new PDF, and the second only a
/// PDF.
void printByPlan(QPDF& file, Plan plan);
void printTurned(QPDF& file, const std::vector<TurnedPage>& pages);

/// To standard output.
void print(std::string_view bytes);

}  // namespace dragoman::pdf
