#pragma once

#include <nlohmann/json.hpp>

#include "engine/compare/sweep.h"
#include "platform/files.h"

namespace dragoman {

/// Either may be null.
struct Report {
    const Comparison* comparison = nullptr;
    const Sweep* sweep = nullptr;
};

/// One page that loads nothing else, and has no script.
std::string htmlOf(const Report& report);
/// The comparison's rows, or with none the sweep's systems.
std::string csvOf(const Report& report);
nlohmann::ordered_json jsonOf(const Report& report);

/// Throws unless the name ends in .html, .csv or .json.
void requireReportName(const fs::path& file);
/// In the form that its name asks for.
void writeReport(const fs::path& file, const Report& report);

}  // namespace dragoman
