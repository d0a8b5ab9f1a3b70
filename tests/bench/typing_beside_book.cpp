// How much longer a typed sentence takes while a document is translated: typing-beside-book MODEL DOCUMENT
// LINES

#include <iostream>
#include <thread>

#include "engine/api/engine.h"
#include "engine/bitext/parallel_text.h"
#include "engine/document_jobs/document_translation.h"
#include "engine/support/json_file.h"
#include "engine/support/stopwatch.h"
#include "platform/files.h"

int main(int count, char** words) try {
    using namespace dragoman;
    if (count != 4) throw Error("it takes three arguments");
    const Folders folders = Folders::fromEnvironment();
    Engine engine;
    const Translator translator = engine.load({{words[1], folders.cache, {"en", "de"}}});
    const Document document = Document::open(words[2]);
    DocumentTranslation translation(document, translator);
    const auto millisecondsFor = [&](const std::string& line) {
        const Stopwatch stopwatch;
        translator.translate(line, {.priority = Priority::Typed, .useCache = false});
        return 1000 * stopwatch.seconds();
    };
    millisecondsFor("The first sentence wakes the model.");
    const std::vector<std::string> lines = linesOf(readFile(words[3], maxTextDocumentBytes));
    std::vector<double> alone(lines.size());
    std::ranges::transform(lines, alone.begin(), millisecondsFor);
    const std::jthread book([&](const std::stop_token& stop) {
        try {
            translation.run({.translator = translator, .usesStore = false, .usesMemory = false},
                            {.stop = stop});
        } catch (const std::exception& error) {
            if (!stop.stop_requested()) std::cerr << error.what() << '\n';
        }
    });
    Json delays = Json::array();
    for (const std::string& line : lines) {
        // Pauses of many lengths meet the document in all its stages.
        std::this_thread::sleep_for(std::chrono::milliseconds(100 + 170 * (delays.size() % 12)));
        const double usual = alone[delays.size()];
        delays.push_back(millisecondsFor(line) - usual);
    }
    std::cout << delays << '\n';
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
