#pragma once

#include "engine/api/segment_translator.h"
#include "engine/library/installed_model.h"
#include "engine/support/json_file.h"

// The calls of a remote model. Each is a request to Triton with the parameter below, whose one text is JSON,
// as is its answer. The readers throw Json::exception, or BadInput for a value that is out of range.
namespace dragoman::wire {

inline constexpr const char* callParameter = "dragoman_call";
inline constexpr int version = 1;
inline constexpr int piecesInPage = 4096;

/// Bytes that are not UTF-8, as a model's pieces may have, are replaced.
std::string textOf(const Json& message);

Json describe(const InstalledModel& model);
InstalledModel modelIn(const Json& message);

Json describe(const TranslatorInfo& info, const ModelFacts& facts);
std::pair<TranslatorInfo, ModelFacts> translatorIn(const Json& message);

Json describe(const std::vector<Term>& terms);
std::vector<Term> termsIn(const Json& pairs);

/// With some of its segments, and without its glossary.
Json describe(const Job& job, std::span<const SegmentInput> segments);
Job jobIn(const Json& message);

Json describe(const JobReport& report);
JobReport reportIn(const Json& message);

}  // namespace dragoman::wire
