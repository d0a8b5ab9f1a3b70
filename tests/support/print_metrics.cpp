// Scores two files of translations against references, for comparing with sacreBLEU.
#include <iostream>

#include "engine/compare/comparing.h"
#include "engine/metrics/chrf.h"
#include "engine/support/json_file.h"
#include "platform/files.h"

int main(int count, char** words) try {
    using namespace dragoman;
    if (count != 5) throw Error("Usage: print-metrics LANGUAGE REFERENCES FIRST SECOND");
    const auto linesIn = [](const char* file) { return linesOf(readFile(file, 1 << 30)); };
    Json record;
    std::vector<std::vector<MetricCounts>> counts;
    for (const char* file : {words[3], words[4]}) {
        Column column;
        for (const std::string& line : linesIn(file)) column.cells.emplace_back(Cell{line});
        counts.push_back(scoreColumn(column, linesIn(words[2]), words[1], {})[0]);
        Json system{{"chrf", column.quality->chrf}, {"bleu", column.quality->bleu}};
        for (const auto& cell : column.cells) system["rows"].push_back({*cell->chrf, *cell->bleu});
        record["systems"].push_back(system);
    }
    record["p"] = gapBetween(counts[0], counts[1], chrfOf).p;
    std::cout << record << "\n";
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
}
