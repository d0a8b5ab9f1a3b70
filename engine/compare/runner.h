#pragma once

#include "engine/api/engine.h"
#include "engine/compare/comparison.h"

namespace dragoman {

/// A system that is loaded by itself, so that its time and memory are its own. It uses no cache.
class Runner {
public:
    using OnRow = std::function<void(std::size_t row, Translation translation)>;

    Runner(const System& system, const Progress& progress);

    const SegmentTranslator& model() const { return translator_.model(); }

    /// The report's time is from the submission to the end. `onLook` comes after each few calls of `onRow`,
    /// and both on this thread.
    JobReport run(std::span<const std::string> rows, const OnRow& onRow = {},
                  const std::function<void()>& onLook = {});

private:
    TranslationOptions options_;
    std::stop_token stop_;
    Engine engine_;
    Translator translator_;
};

}  // namespace dragoman
