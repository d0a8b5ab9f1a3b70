// Measures what a person waits for while refining a translation: word choices, and near matches.
#include <iostream>
#include <random>

#include "engine/api/engine.h"
#include "engine/bitext/parallel_text.h"
#include "engine/metrics/chrf.h"
#include "engine/metrics/differences.h"
#include "engine/metrics/significance.h"
#include "engine/storage/near_matches.h"
#include "engine/support/json_file.h"
#include "engine/support/stopwatch.h"
#include "engine/text/edit_distance.h"
#include "engine/text/unicode.h"
#include "platform/files.h"

namespace dragoman {
namespace {

using Lines = std::vector<std::string>;

Lines linesIn(const fs::path& file) {
    return linesOf(readFile(file, 10'000'000));
}

Json spreadOf(const std::vector<double>& milliseconds) {
    return {{"median", quantile(milliseconds, 0.5)},
            {"p95", quantile(milliseconds, 0.95)},
            {"max", std::ranges::max(milliseconds)}};
}

/// A person mends the first word in which the translation leaves the reference.
Json wordChoices(const fs::path& model, const std::string& to, const Lines& sources,
                 const Lines& references) {
    Engine engine;
    const Translator translator = engine.load({{model, Folders::fromEnvironment().cache, {"en", to}}});
    std::map<std::string, std::vector<double>> times;
    const auto ask = [&](const char* kind, const std::string& source, std::optional<std::string> typed,
                         int others) {
        const Stopwatch stopwatch;
        Job job{.options = {.alternatives = others},
                .priority = Priority::Typed,
                .segments = {{.text = source, .typed = std::move(typed)}},
                .useCache = false};
        Translation answer = *translator.run(std::move(job)).sentences.front();
        times[kind].push_back(1000 * stopwatch.seconds());
        return answer;
    };
    Lines mended;
    Lines rewritten;
    Lines wanted;
    double hits = 0;
    double choices = 0;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        const std::string first = ask("translating", sources[i], {}, 0).text;
        const std::string& reference = references[i];
        const std::size_t start =
            skipBack(reference, std::ranges::mismatch(reference, first).in1 - reference.begin(),
                     [](char32_t each) { return !isSpace(each); });
        const std::string typed = reference.substr(0, skipForward(reference, start, continuesWord));
        if (typed.size() == start || first.starts_with(typed)) continue;
        Translation offered = ask("clicking", sources[i], reference.substr(0, start), 6);
        offered.alternatives.push_back({offered.text});
        choices += static_cast<double>(offered.alternatives.size() - 1);
        hits += std::ranges::any_of(offered.alternatives,
                                    [&](const Alternative& each) {
                                        return each.text.starts_with(typed) &&
                                               !continuesWord(characterAt(each.text, typed.size()));
                                    })
                    ? 1
                    : 0;
        rewritten.push_back(ask("typing", sources[i], typed + " ", 2).text);
        mended.push_back(typed + first.substr(skipForward(first, start, continuesWord)));
        wanted.push_back(reference);
    }
    const auto count = static_cast<double>(wanted.size());
    Json found{{"sentences", wanted.size()},
               {"choices", choices / count},
               {"share_with_reference", hits / count},
               {"chrf_word_alone", chrf(mended, wanted)},
               {"chrf_rewritten", chrf(rewritten, wanted)}};
    for (const auto& [kind, each] : times) found[kind + "_ms"] = spreadOf(each);
    return found;
}

/// The memory's sentences are halves of two lines each, so that many are much alike.
Json nearMatches(const Lines& lines) {
    constexpr std::size_t units = 200'000;
    constexpr std::size_t lookUps = 500;
    constexpr std::size_t checkedLookUps = 20;
    std::mt19937 random(1);
    const auto madeUp = [&] {
        const std::string& one = lines[random() % lines.size()];
        const std::string& other = lines[random() % lines.size()];
        return TranslationMemory::keyOf(
            one.substr(0, one.find(' ', one.size() / 2)) +
            other.substr(std::min(other.find(' ', other.size() / 2), other.size())));
    };
    std::set<std::string> sources;
    while (sources.size() < units) sources.insert(madeUp());
    std::vector<TranslationMemory::Unit> all;
    std::vector<std::u32string> words;
    for (const std::string& source : sources) {
        all.push_back({{"en", "de"}, source, source});
        words.push_back(wordHashesOf(source));
    }
    TranslationMemory memory(Folders::fromEnvironment());
    memory.add(all);

    NearMatches index;
    const Stopwatch indexing;
    index.find(memory, {"en", "de"}, "One.");
    Json found{{"indexing_s", indexing.seconds()}, {"found", 0}};
    std::vector<double> ours;
    std::vector<double> plain;
    for (std::size_t i = 0; i < lookUps; ++i) {
        const std::string source = "Now " + (i % 2 == 0 ? madeUp() : all[random() % units].source);
        const Stopwatch stopwatch;
        const auto match = index.find(memory, {"en", "de"}, source);
        ours.push_back(1000 * stopwatch.seconds());
        found["found"] = found["found"].get<int>() + (match ? 1 : 0);
        if (i >= checkedLookUps) continue;
        const Stopwatch scanning;
        const std::u32string own = wordHashesOf(source);
        double best = 0;
        for (const std::u32string& other : words)
            best = std::max(best, 1 - editDistances(own, other).back() /
                                          static_cast<double>(std::max(own.size(), other.size())));
        plain.push_back(1000 * scanning.seconds());
        if (match ? match->similarity != best : best >= minSimilarity)
            throw Error("the index missed the best match for: {}", source);
    }
    found.update({{"look_up_ms", spreadOf(ours)}, {"plain_scan_ms", spreadOf(plain)}});
    return found;
}

}  // namespace
}  // namespace dragoman

/// LINES: near matches. SOURCES REFERENCES MODEL LANGUAGE: word choices.
int main(int count, char** words) {
    using namespace dragoman;
    try {
        if (count != 2 && count != 5) return 2;
        std::cout << (count == 2 ? nearMatches(linesIn(words[1]))
                                 : wordChoices(words[3], words[4], linesIn(words[1]), linesIn(words[2])))
                  << '\n';
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
