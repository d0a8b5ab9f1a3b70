#pragma once

#include <list>
#include <mutex>

#include "engine/api/engine.h"
#include "engine/storage/named_options.h"
#include "engine/support/json_file.h"

namespace dragoman::triton {

inline constexpr std::size_t maxRequestBytes = 4'000'000;

/// One text of a request, with the values of its optional inputs.
struct Row {
    std::string text;
    NamedValues values;
};

struct TextRequest {
    std::vector<Row> rows;
    NamedValues parameters;  // a row's own values count over them
};

struct Answer {
    std::string text;
    float score = 0;
    std::string flags;
};

/// Comes once, on any thread, with an answer for each row or else a failure.
using Reply = std::function<void(std::vector<Answer> answers, std::exception_ptr failure)>;

/// One version of a model in Triton's repository. Any thread may use it.
class ServedModel {
public:
    /// `parameters` are those of its config. The model is what `folder` holds, or the one thing in it.
    ServedModel(std::shared_ptr<Engine> engine, const std::filesystem::path& folder, NamedValues parameters);
    ~ServedModel();

    /// Loads it for one more instance, on that GPU or on the CPU.
    void addDevice(std::optional<int> gpu);
    /// Returns at once, unless a direction must be loaded first.
    void start(TextRequest request, const std::stop_token& stop, const Reply& reply);

private:
    Direction directionOf(const Row& row, const Direction& ofRequest) const;
    Translator translatorFor(const Direction& wanted);
    /// `read` is called unless one with this checksum is at hand. It may give nothing.
    std::shared_ptr<const Glossary> glossaryFor(
        const std::string& checksum, const std::string& language,
        const std::function<std::optional<std::vector<Term>>()>& read);
    TranslationOptions optionsFor(const NamedValues& values, const Direction& direction);
    void startTexts(TextRequest request, const std::stop_token& stop, const Reply& reply);

    // The calls of a remote model.
    void startCall(const std::string& name, const Json& message, const std::stop_token& stop,
                   const Reply& reply);
    void startSegments(const Json& message, const Translator& translator, const std::stop_token& stop,
                       const Reply& reply);

    std::shared_ptr<Engine> engine_;
    NamedValues parameters_;
    InstalledModel model_;
    TranslationOptions options_;
    Direction usual_;
    bool usesCache_;
    std::mutex mutex_;  // for the rest
    ModelRequest request_;
    std::optional<bool> isOnGpu_;
    std::map<Direction, Translator> translators_;
    std::list<std::pair<std::string, std::shared_ptr<const Glossary>>> glossaries_;  // the newest first
};

}  // namespace dragoman::triton
