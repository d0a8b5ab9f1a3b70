#include "engine/documents/other_formats.h"

#include <re2/re2.h>

#include "engine/documents/markup/tag.h"
#include "engine/segmentation/layout.h"
#include "engine/support/remedies.h"
#include "engine/text/unicode.h"
#include "platform/error.h"

namespace dragoman {
namespace {

constexpr std::size_t inspectedBytes = 8192;

}  // namespace

const char* structureOf(std::string_view text) {
    static const RE2 cue(R"(\d:\d\d[,.]\d+ --> \d|^\[Script Info\])");
    static const RE2 xml(R"(^\s*(?:<\?xml|<[\w:-]+(?:\s[^<>]*)?>\s*<))");
    static const RE2 json(R"(^\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:)");
    static const RE2 code(
        R"re(\s*(?:(?:- )?[a-z_][\w.-]*:(?: .*)?|"?[\w.\[\]-]+"? ?= ?.*|\[[\w. -]+\]|\\[a-z]+[{\[].*|#!.*|.*(?:[{}]|\);))\s*)re");
    text = text.substr(0, inspectedBytes);
    if (RE2::PartialMatch(text, cue)) return "subtitles";
    if (RE2::PartialMatch(text, xml)) return "XML";
    if (RE2::PartialMatch(text, json)) return "JSON";
    std::size_t lines = 0;
    std::size_t linesOfCode = 0;
    for (const TextSpan& line : splitLines(text)) {
        lines += trimmed(line.in(text)).empty() ? 0 : 1;
        linesOfCode += RE2::FullMatch(line.in(text), code) ? 1 : 0;
    }
    return linesOfCode > 1 && 3 * linesOfCode >= 2 * lines ? "settings or code" : nullptr;
}

bool namesOtherFormat(const std::filesystem::path& file) {
    // None is a language's code, as in corpus.pl or corpus.ts, since corpora are named by those.
    return isAmong(
        lowerCase(printable(file.extension().string())),
        ".yaml .yml .toml .ini .cfg .conf .properties .strings .stringsdict .xcstrings .plist .resx .resw "
        ".ftl .desktop .xml .svg .tmx .tbx .dita .rss .fb2 .fodt .ttml .dfxp .sbv .sub .smi .lrc .jsonl "
        ".ndjson .json5 .jsonc .ipynb .tex .bib .typ .rst .adoc .asciidoc .org .pod .texi .eml .ics .vcf "
        ".sql .css .js .jsx .tsx .vue .php .py .rb .go .java .c .h .cpp .lua");
}

void refuseOtherFormat(const std::filesystem::path& file, std::string_view text) {
    const char* structure = structureOf(text);
    if (!namesOtherFormat(file) && structure == nullptr) return;
    throw Error(
        "{}, whose structure a translation would damage. To translate it all the same, {}, or give it a name "
        "that ends in .txt",
        namesOtherFormat(file) ? fmt::format("is a {} file", file.extension().string())
                               : fmt::format("looks like {}", structure),
        remedy::readAsText);
}

}  // namespace dragoman
