#include "engine/compare/blind_test.h"

#include <random>

#include "platform/error.h"

namespace dragoman {

BlindTest::BlindTest(const Comparison& comparison, std::uint32_t seed) {
    std::mt19937 random(seed);
    std::vector<const Column*> columns;
    for (const Column& column : comparison.columns) {
        if (!column.isDone()) continue;
        columns.push_back(&column);
        labels_.push_back(column.label);
    }
    for (std::size_t row = 0; row < comparison.rows.size(); ++row) {
        if (comparison.rows[row].difference == 0) continue;
        Round& round = rounds_.emplace_back(Round{{comparison.text->sources[row]}});
        std::vector<std::string>& texts = round.question.translations;
        for (const Column* column : columns)
            if (std::ranges::count(texts, column->cells[row]->text) == 0)
                texts.push_back(column->cells[row]->text);
        std::ranges::shuffle(texts, random);
        for (const Column* column : columns)
            round.placeOf[column->label] = std::ranges::find(texts, column->cells[row]->text) - texts.begin();
    }
    std::ranges::shuffle(rounds_, random);
}

int BlindTest::winsOf(const std::string& label, const std::string& other) const {
    int wins = 0;
    for (std::size_t i = 0; i < picks_.size(); ++i) {
        const auto& placeOf = rounds_[i].placeOf;
        wins += picks_[i] == placeOf.at(label) && (other.empty() || picks_[i] != placeOf.at(other)) ? 1 : 0;
    }
    return wins;
}

std::vector<std::pair<std::string, int>> BlindTest::tally() const {
    std::vector<std::pair<std::string, int>> wins;
    wins.reserve(labels_.size());
    for (const std::string& label : labels_) wins.emplace_back(label, winsOf(label));
    std::ranges::stable_sort(wins, std::greater(), &std::pair<std::string, int>::second);
    return wins;
}

std::string BlindTest::verdict() const {
    const auto ranked = tally();
    if (ranked.size() < 2 || ranked[0].second == ranked[1].second) return "Your picks favour no column.";
    const std::string& first = ranked[0].first;
    const std::string& second = ranked[1].first;
    const double p = signTest(winsOf(first, second), winsOf(second, first));
    return fmt::format("You prefer {} to {}, {} (p = {:.2g}).", first, second,
                       p < 0.05 ? "too often for chance" : "but that could be chance", p);
}

}  // namespace dragoman
