#include "app/cli/commands.h"
#include "app/cli/line_reader.h"

namespace dragoman::cli {

ExitStatus score(EngineArguments engine, const ScoreArguments& arguments) {
    const std::vector<std::string> sources = readLines(arguments.source);
    const std::vector<std::string> targets = readAlignedLines(arguments.target, sources, arguments.source);
    engine.options.raw = true;
    engine.exact = true;
    Session session(engine);
    session.followLanguageOf(joinLines(sources));
    Job job{.origin = arguments.source};
    for (std::size_t i = 0; i < sources.size(); ++i)
        job.segments.push_back({.text = sources[i], .target = targets[i]});
    const TranslatedText result = session.translate({}, std::move(job));

    for (std::size_t i = 0; i < sources.size(); ++i) {
        const Hypothesis& hypothesis = result.sentences[i]->hypothesis;
        std::string perToken;
        for (const float each : hypothesis.logProbabilities)
            perToken += fmt::format("{}{:.6f}", perToken.empty() ? "" : " ", each);
        print(arguments.json ? lineOf({{"source", sources[i]},
                                       {"text", targets[i]},
                                       {"score", hypothesis.mean()},
                                       {"total", hypothesis.total()},
                                       {"tokens", session.tokensOf(*result.sentences[i])}})
                             : fmt::format("{:.6f}\t{}\n", hypothesis.total(), perToken));
    }
    session.printStats();
    return Done;
}

}  // namespace dragoman::cli
