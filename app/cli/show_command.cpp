#include <fmt/ranges.h>

#include "app/cli/commands.h"
#include "platform/files.h"

namespace dragoman::cli {

ExitStatus showModel(const EngineArguments& engine, bool json) {
    Session session(engine);
    session.followLanguageOf("");
    const ModelFacts model = session.translator().model().facts().front();
    if (json) {
        print(lineOf({{"name", model.name},
                      {"from", model.direction.from},
                      {"to", model.direction.to},
                      {"aligns", !model.alignmentHeads.empty()},
                      {"alignment_accuracy", model.alignmentAccuracy},
                      {"alignment_heads", model.alignmentHeads},
                      {"stand_in", model.placeholder},
                      {"stand_ins_copied", model.placeholdersCopied},
                      {"usual_score", model.usualScore ? Record(*model.usualScore) : Record()},
                      {"format", model.format},
                      {"memory_bytes", model.memoryBytes},
                      {"int8_error", model.int8Error ? Record(*model.int8Error) : Record()},
                      {"error", model.int8Error ? Record(model.error) : Record()},
                      {"float16_layers", model.float16Layers},
                      {"float16_kv_cache", model.needsFloat16KvCache}}));
        return Done;
    }
    std::vector<std::string> kept;
    if (!model.float16Layers.empty())
        kept.push_back(fmt::format("{} of its matrices", model.float16Layers.size()));
    if (model.needsFloat16KvCache) kept.emplace_back("its KV cache");
    const std::string effect = fmt::format(
        " Int8 moves a token's log-probability by {:.3f} on average{}.", model.int8Error.value_or(0),
        kept.empty()
            ? ""
            : fmt::format(", and by {:.3f} with {} kept in float16", model.error, fmt::join(kept, " and ")));
    print(fmt::format("{} {}\n{}, {} in memory.{}\n{}\n", model.name, describe({model.direction}),
                      model.format, formatBytes(model.memoryBytes), model.int8Error ? effect : "",
                      model.calibrationSummary));
    return Done;
}

}  // namespace dragoman::cli
