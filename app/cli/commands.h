#pragma once

#include "app/cli/session.h"
#include "platform/error.h"

namespace dragoman::cli {

enum ExitStatus { Done = 0, Failed = 1, WrongUsage = 2, Flagged = 3 };

class UsageError : public Error {
    using Error::Error;
};

struct TranslateArguments {
    std::vector<std::string> files;
    std::string output;
    std::string format;
    std::string encoding;
    std::string pdfResult;
    std::vector<std::string> columns;
    bool json = false;
    bool strict = false;
    bool overwrite = false;
    bool bilingual = false;
    bool noStore = false;
    bool noMemory = false;
    /// The output is a project's folder, where a result of that name may be another source's.
    bool sharesOutput = false;
};

struct ScoreArguments {
    std::string source;
    std::string target;
    bool json = false;
};

struct BenchArguments {
    std::string file;
    std::string reference;
    int singles = 50;
    int typed = 0;
    bool sweep = false;
    std::string output;  // of a sweep
    bool json = false;
};

struct CompareArguments {
    std::string file;
    std::string reference;
    std::string output;
    int singles = 50;
    int rows = 5;
    bool json = false;
};

struct DevicesArguments {
    bool selfTest = false;
    bool json = false;
};

ExitStatus translate(const EngineArguments& engine, const TranslateArguments& arguments);
ExitStatus score(EngineArguments engine, const ScoreArguments& arguments);
ExitStatus bench(const EngineArguments& engine, const BenchArguments& arguments);
ExitStatus compareModels(const std::vector<EngineArguments>& engines, const CompareArguments& arguments);
ExitStatus sweepModels(const EngineArguments& engine, const BenchArguments& arguments);
ExitStatus showModel(const EngineArguments& engine, bool json);
ExitStatus listDevices(const DevicesArguments& arguments);

}  // namespace dragoman::cli
