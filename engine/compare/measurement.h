#pragma once

#include "engine/api/engine.h"
#include "engine/compare/comparison.h"

namespace dragoman {

using RowCells = std::vector<std::pair<std::size_t, Cell>>;

struct MeasuringOptions {
    std::size_t singles = 50;  // rows to time one at a time
    Engine* others = nullptr;  // whose jobs are paused meanwhile
    int repeats = 3;           // further runs of a sample, which show how much the timing varies
};

/// Translates and times a text with the column's system alone, and fills in its cells, timing and device.
/// `onCells` gets rows as they finish. Like `progress`, it is called on this thread.
void measure(Column& column, const ParallelText& text, const MeasuringOptions& options,
             const std::function<void(RowCells)>& onCells, const Progress& progress);

}  // namespace dragoman
