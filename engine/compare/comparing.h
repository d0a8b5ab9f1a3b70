#pragma once

#include "engine/compare/measurement.h"

namespace dragoman {

/// Both are optional, and are called on the comparing thread.
struct ComparisonListener {
    /// When a column starts, with the results of those before it.
    std::function<void(const Comparison&)> onChange;
    std::function<void(std::size_t column, RowCells)> onCells;
};

/// Runs the systems one after another. One that fails keeps its error, and the others go on.
Comparison compare(ParallelText text, const std::vector<System>& systems, const MeasuringOptions& options,
                   const ComparisonListener& listener, const Progress& progress);

/// The same translations and timings, for the same text with other references or none. Its rows may be lines
/// where they were sentences; a line that holds only part of a sentence is translated anew. A column must
/// have finished.
Comparison rescored(const Comparison& comparison, ParallelText text, const Progress& progress);

/// Scores a finished column against references, and returns its counts for chrF and for BLEU.
std::array<std::vector<MetricCounts>, 2> scoreColumn(Column& column,
                                                     const std::vector<std::string>& references,
                                                     const std::string& language, const Progress& progress);

/// Measures a column, and notes in it whether that worked. Only Cancelled is thrown.
void runColumn(Column& column, const ParallelText& text, const MeasuringOptions& options,
               const std::function<void(RowCells)>& onCells, const Progress& progress);

}  // namespace dragoman
