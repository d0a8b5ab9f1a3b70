#include "engine/compare/comparing.h"

#include "engine/compare/runner.h"
#include "engine/metrics/bleu.h"
#include "engine/metrics/chrf.h"
#include "engine/metrics/differences.h"
#include "engine/text/unicode.h"
#include "platform/error.h"

namespace dragoman {
namespace {

using Counts = std::array<std::vector<MetricCounts>, 2>;

void findDifferences(Comparison& comparison, const Progress& progress) {
    for (std::size_t row = 0; row < comparison.rows.size(); ++row) {
        progress.step("Finding the differences",
                      static_cast<double>(row) / static_cast<double>(comparison.rows.size()));
        std::vector<Cell*> cells;
        std::vector<std::string_view> texts;
        std::vector<double> scores;
        for (Column& column : comparison.columns) {
            if (!column.isDone()) continue;
            const Cell& cell = *cells.emplace_back(&*column.cells[row]);
            texts.emplace_back(cell.text);
            scores.push_back(cell.chrf.value_or(cell.score));
        }
        Differences found = differencesAmong(texts);
        for (std::size_t i = 0; i < cells.size(); ++i) cells[i]->differing = std::move(found.spans[i]);
        comparison.rows[row] = {found.size, std::ranges::max(scores) - std::ranges::min(scores)};
    }
}

/// A row that was translated, and where it lies in a new row.
struct Part {
    std::size_t row = 0;
    TextSpan span;
};

using Parts = std::optional<std::vector<Part>>;

/// Nothing unless the old rows from `first` on hold all the words of `row`.
Parts partsOf(std::string_view row, const std::vector<std::string>& olds, std::size_t first) {
    std::vector<Part> parts;
    std::size_t done = 0;
    for (std::size_t old = first; old < olds.size(); ++old) {
        const std::size_t at = row.find(olds[old], done);
        if (at == std::string::npos || hasLetter(TextSpan{done, at}.in(row))) break;
        done = at + olds[old].size();
        parts.push_back({old, {at, done}});
    }
    return hasLetter(row.substr(done)) ? std::nullopt : Parts(parts);
}

std::vector<Parts> partsOfRows(const std::vector<std::string>& olds, const std::vector<std::string>& news) {
    // After a row that fits none, the next may start some sentences on.
    constexpr std::size_t maxSkipped = 50;
    std::vector<Parts> all;
    std::size_t next = 0;
    for (const std::string& row : news) {
        Parts& parts = all.emplace_back();
        for (std::size_t first = next; !parts && first <= next + maxSkipped; ++first)
            parts = partsOf(row, olds, first);
        if (parts && !parts->empty()) next = parts->back().row + 1;
    }
    return all;
}

void translateMissingCells(Column& column, const std::vector<std::string>& sources,
                           const Progress& progress) {
    std::vector<std::size_t> rows;
    std::vector<std::string> texts;
    for (std::size_t row = 0; row < sources.size(); ++row) {
        if (column.cells[row]) continue;
        rows.push_back(row);
        texts.push_back(sources[row]);
    }
    if (rows.empty()) return;
    Runner(column.system, progress).run(texts, [&](std::size_t index, Translation translation) {
        column.cells[rows[index]] = {std::move(translation.text), std::move(translation.flags),
                                     translation.hypothesis.mean()};
    });
}

Cell joinedCells(const Column& column, std::string_view source, const std::vector<Part>& parts) {
    Cell whole;
    std::size_t done = 0;
    for (const auto& [row, span] : parts) {
        const Cell& cell = *column.cells[row];
        whole.text += TextSpan{std::exchange(done, span.end), span.begin}.in(source);
        for (const auto& [token, probability] : cell.confidence)
            whole.confidence.push_back({token.shifted(whole.text.size()), probability});
        whole.text += cell.text;
        whole.flags.insert(cell.flags.begin(), cell.flags.end());
        whole.score += cell.score / static_cast<double>(parts.size());
    }
    whole.text += source.substr(done);
    return whole;
}

void findGaps(Comparison& comparison, const std::vector<Counts>& counts, const Progress& progress) {
    if (comparison.best() == nullptr) return;
    const Counts& best = counts[comparison.best() - comparison.columns.data()];
    for (std::size_t i = 0; i < counts.size(); ++i) {
        std::optional<Quality>& quality = comparison.columns[i].quality;
        if (!quality) continue;
        progress.step("Testing the gaps", static_cast<double>(i) / static_cast<double>(counts.size()));
        quality->chrfGap = &counts[i] == &best ? Gap{} : gapBetween(best[0], counts[i][0], chrfOf);
        quality->bleuGap = &counts[i] == &best ? Gap{} : gapBetween(best[1], counts[i][1], bleuOf);
    }
}

}  // namespace

Counts scoreColumn(Column& column, const std::vector<std::string>& references, const std::string& language,
                   const Progress& progress) {
    Counts counts;
    const BleuTokens tokens = bleuTokensFor(language);
    for (std::size_t row = 0; row < references.size(); ++row) {
        progress.step("Scoring " + column.label,
                      static_cast<double>(row) / static_cast<double>(references.size()));
        Cell& cell = *column.cells[row];
        cell.chrf = chrfOf(counts[0].emplace_back(chrfCounts(cell.text, references[row])));
        cell.bleu = lineBleuOf(counts[1].emplace_back(bleuCounts(cell.text, references[row], tokens)));
    }
    column.quality = {chrfOf(sumOf(counts[0])), bleuOf(sumOf(counts[1]))};
    return counts;
}

void runColumn(Column& column, const ParallelText& text, const MeasuringOptions& options,
               const std::function<void(RowCells)>& onCells, const Progress& progress) {
    try {
        measure(column, text, options, onCells, progress);
        column.stage = Column::Stage::Done;
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception& error) {
        column.stage = Column::Stage::Failed;
        column.error = messageOf(error);
        std::ranges::fill(column.cells, std::nullopt);
    }
}

Comparison compare(ParallelText text, const std::vector<System>& systems, const MeasuringOptions& options,
                   const ComparisonListener& listener, const Progress& progress) {
    text.requireUsable();
    Comparison comparison(std::move(text), systems);
    const ParallelText& rows = *comparison.text;
    std::vector<Counts> counts(systems.size());
    for (std::size_t i = 0; i < systems.size(); ++i) {
        Column& column = comparison.columns[i];
        column.stage = Column::Stage::Running;
        if (listener.onChange) listener.onChange(comparison);
        runColumn(
            column, rows, options,
            [&](RowCells cells) {
                if (listener.onCells) listener.onCells(i, std::move(cells));
            },
            progress);
        if (!column.isDone()) continue;
        if (!rows.references.empty())
            counts[i] = scoreColumn(column, rows.references, rows.direction.to, progress);
        if (comparison.finishedColumns() < 2) continue;
        findDifferences(comparison, progress);
        findGaps(comparison, counts, progress);
    }
    return comparison;
}

Comparison rescored(const Comparison& comparison, ParallelText text, const Progress& progress) {
    text.requireUsable();
    const auto parts = partsOfRows(comparison.text->sources, text.sources);

    Comparison result(std::move(text), {});
    const ParallelText& rows = *result.text;
    std::vector<Counts> counts;
    for (const Column& old : comparison.columns) {
        Column& column = result.columns.emplace_back(old);
        column.quality.reset();
        column.cells.assign(parts.size(), std::nullopt);
        for (std::size_t row = 0; column.isDone() && row < parts.size(); ++row)
            if (parts[row]) column.cells[row] = joinedCells(old, rows.sources[row], *parts[row]);
        if (column.isDone()) translateMissingCells(column, rows.sources, progress);
        counts.push_back(column.isDone() && !rows.references.empty()
                             ? scoreColumn(column, rows.references, rows.direction.to, progress)
                             : Counts());
    }
    findDifferences(result, progress);
    findGaps(result, counts, progress);
    return result;
}

}  // namespace dragoman
