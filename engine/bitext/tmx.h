#pragma once

#include "engine/bitext/parallel_text.h"

namespace dragoman {

/// The units of a translation memory that have both languages, without their formatting codes. A blank side
/// of `direction` is the header's source language, or the only other one.
ParallelText readTmx(const std::filesystem::path& file, Direction direction);

/// Each unit from its source language into each of its others. One that names no source counts from its
/// first.
std::vector<ParallelText> readAllOfTmx(const std::filesystem::path& file);

}  // namespace dragoman
