#include "engine/compare/plot.h"
#include "engine/compare/recommendation.h"
#include "engine/compare/report.h"
#include "engine/compare/wording.h"
#include "engine/text/markup.h"
#include "platform/error.h"

namespace dragoman {
namespace {

constexpr std::string_view head = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Dragoman comparison</title><style>
body { font: 15px/1.45 sans-serif; color: #222; background: #fff; max-width: 1200px; margin: 2em auto; padding: 0 1em; }
table { border-collapse: collapse; margin: 1em 0; }
th, td { padding: 5px 12px; border-bottom: 1px solid #e4e4e4; text-align: start; vertical-align: top; }
.rows { width: 100%; table-layout: fixed; overflow-wrap: anywhere; }
.rows th:first-child { width: 3em; }
mark { background: #dcebf7; color: inherit; font-weight: bold; text-decoration: underline; }
.lead { font-size: 1.2em; background: #dcebf7; padding: .7em 1em; border-radius: 6px; }
small, .quiet { color: #666; }
svg { max-width: 100%; height: auto; }
</style></head><body>
)";

std::string element(std::string_view tag, std::string_view text, std::string_view attributes = {}) {
    return fmt::format("<{0}{1}>{2}</{0}>", tag, attributes, escapedForMarkup(text));
}

std::string tableOf(const std::vector<std::vector<std::string>>& rows) {
    std::string html = "<table>\n";
    for (const auto& row : rows) {
        html += "<tr>";
        for (const std::string& cell : row) html += element(&row == &rows.front() ? "th" : "td", cell);
        html += "</tr>\n";
    }
    return html + "</table>\n";
}

std::string problemsOf(const Comparison& comparison) {
    std::string html;
    for (const Column& column : comparison.columns) {
        if (!column.error.empty())
            html += element("p", fmt::format("⚠ {} failed: {}", column.label, column.error));
        for (const std::string& notice : column.notices)
            html += element("p", fmt::format("⚠ {}: {}", column.label, notice));
    }
    return html;
}

std::string attributesFor(const std::string& language) {
    return fmt::format(R"( dir="auto" lang="{}")", escapedForMarkup(language));
}

std::string cellOf(const Cell& cell, const std::string& language) {
    std::string html = "<div" + attributesFor(language) + ">";
    std::size_t copied = 0;
    for (const TextSpan& span : cell.differing)
        html += escapedForMarkup(TextSpan{std::exchange(copied, span.end), span.begin}.in(cell.text)) +
                element("mark", span.in(cell.text));
    html += escapedForMarkup(cell.text.substr(copied)) + "</div>";
    std::string remark = cell.chrf ? fmt::format("chrF {:.1f} · BLEU {:.1f} ", *cell.chrf, *cell.bleu) : "";
    for (const Flag flag : cell.flags) remark += fmt::format("⚠ {} ", explanationOf(flag));
    return remark.empty() ? html : html + element("small", remark);
}

std::string rowsOf(const Comparison& comparison) {
    const ParallelText& text = *comparison.text;
    std::string html =
        "<h2>Rows</h2><p class=\"quiet\">Words that differ are bold and underlined.</p>\n<table "
        "class=\"rows\"><tr><th></th>" +
        element("th", text.references.empty() ? "Source" : "Source and reference");
    for (const Column& column : comparison.columns) html += element("th", column.label);
    html += "</tr>\n";
    for (std::size_t row = 0; row < comparison.rows.size(); ++row) {
        html += fmt::format("<tr><td class=\"quiet\">{}</td><td>", row + 1) +
                element("div", text.sources[row], attributesFor(text.direction.from));
        if (!text.references.empty())
            html +=
                element("div", text.references[row], " class=\"quiet\"" + attributesFor(text.direction.to));
        html += "</td>";
        for (const Column& column : comparison.columns)
            html +=
                "<td>" + (column.cells[row] ? cellOf(*column.cells[row], text.direction.to) : "") + "</td>";
        html += "</tr>\n";
    }
    return html + "</table>\n";
}

}  // namespace

std::string htmlOf(const Report& report) {
    const Comparison& main = report.comparison != nullptr ? *report.comparison : report.sweep->results;
    const std::string languages = inWords(main.text->direction);
    std::string html =
        std::string(head) + element("h1", languages.empty() ? "Comparison" : "Comparison: " + languages);
    if (report.comparison != nullptr) {
        if (const auto [column, sentence] = recommendationOf(main); !sentence.empty())
            html += element("p", (column != nullptr ? "Recommendation: " : "No recommendation. ") + sentence,
                            " class=\"lead\"");
        for (const std::string& finding : findingsOf(main)) html += element("p", finding);
        html += problemsOf(main) + tableOf(figuresOf(main));
        html += main.best() != nullptr ? plotTradeOffs(main, "chrF").svg : plotSpeeds(main);
    }
    if (const Sweep* sweep = report.sweep) {
        html += element("h2", fmt::format("Sweep on {} rows", sweep->results.rows.size()));
        html += plotTradeOffs(sweep->results, sweep->measureName()).svg + tableOf(figuresOf(*sweep)) +
                problemsOf(sweep->results);
    }
    for (const std::string& sentence : methodOf(main)) html += element("p", sentence, " class=\"quiet\"");
    return html + (report.comparison != nullptr ? rowsOf(main) : "") + "</body></html>\n";
}

}  // namespace dragoman
