#include "tests/support/fixtures.h"

#include <fstream>
#include <thread>

#include "engine/segmentation/layout.h"
#include "engine/text/unicode.h"

namespace dragoman::testing {

ScratchFolder::ScratchFolder() {
    std::string pattern = fs::temp_directory_path() / "dragoman-test-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw Error("cannot make {}", pattern);
    path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

::testing::AssertionResult failsSaying(const std::function<void()>& work,
                                       const std::vector<std::string>& parts) {
    try {
        work();
    } catch (const std::runtime_error& error) {
        for (const std::string& part : parts)
            if (std::string_view(error.what()).find(part) == std::string_view::npos)
                return ::testing::AssertionFailure()
                       << "\"" << error.what() << "\" does not say \"" << part << "\"";
        return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << "it did not fail";
}

bool eventually(const std::function<bool()>& condition) {
    for (int i = 0; i < 60'000 && !condition(); ++i)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return condition();
}

std::string contentOf(const fs::path& file) {
    return readFile(file, 100'000'000);
}

void replaceIn(const fs::path& file, std::string_view from, std::string_view to) {
    std::string content = contentOf(file);
    writeFile(file, content.replace(content.find(from), from.size(), to));
}

Folders realModelFolders() {
    return Folders::under(environment({"DRAGOMAN_TEST_HOME"}));
}

fs::path modelFile(const std::string& name) {
    return fs::path(environment({"DRAGOMAN_TEST_DATA"})) / "model-files" / name;
}

fs::path copyOf(const fs::path& folder, const fs::path& copy) {
    for (const fs::path& file : fs::directory_iterator(folder))
        writeFile(copy / file.filename(), contentOf(file));
    return copy;
}

void runIn(const fs::path& folder, const std::string& script) {
    // NOLINTNEXTLINE(bugprone-command-processor): the tests write their own command lines
    if (std::system(fmt::format("cd '{}' && {}", folder.string(), script).c_str()) != 0)
        throw Error("this failed: {}", script);
}

std::vector<std::string> allNewsLines(const std::string& language) {
    const std::string text =
        contentOf(fs::path(environment({"DRAGOMAN_TEST_DATA"})) / "ntrex" / (language + ".txt"));
    std::vector<std::string> lines;
    for (const TextSpan& line : splitLines(text)) lines.emplace_back(line.in(text));
    return lines;
}

std::vector<std::string> newsLines(const std::string& language, std::size_t count) {
    const std::vector<std::string> all = allNewsLines(language);
    std::vector<std::string> lines;
    for (std::size_t i = 0; i < all.size() && lines.size() < count; i += 9) lines.push_back(all[i]);
    return lines;
}

std::string awkwardText(std::mt19937& random, int atoms) {
    static const std::vector<std::string> kinds{"word",
                                                "The",
                                                "LOUD",
                                                " ",
                                                " ",
                                                " ",
                                                " ",
                                                " ",
                                                ". ",
                                                ", ",
                                                "; ",
                                                "! ",
                                                "\n",
                                                "\r\n",
                                                "\n\n",
                                                "\n> ",
                                                "\n- ",
                                                "-\n",
                                                "\t",
                                                "É",
                                                "e\u0301",
                                                "漢字",
                                                "。",
                                                "ภาษาไทย",
                                                "שלום",
                                                "\u200F",
                                                "\u00AD",
                                                "\u200D",
                                                "\u00A0",
                                                "\uFEFF",
                                                "😀",
                                                "👩‍🔬",
                                                "1️⃣",
                                                "7",
                                                "3.5",
                                                "²",
                                                "(",
                                                ")",
                                                "\"",
                                                "«",
                                                "»",
                                                "{",
                                                "}",
                                                "{a}",
                                                "%s",
                                                "<unk>",
                                                "</s>",
                                                "X1",
                                                "[1]",
                                                "⁇",
                                                "▁",
                                                "\x1B[1m",
                                                "\\",
                                                "`",
                                                "www.a.org/b",
                                                "a@b.de",
                                                "a_b",
                                                "ﷺ",
                                                "İ",
                                                "ß",
                                                std::string(90, 'x')};
    std::string text;
    for (int i = 0; i < atoms; ++i) {
        const auto any = static_cast<char32_t>(1 + random() % (random() % 2 == 0 ? 0x3000 : 0x10FFFF));
        const bool isSurrogate = any >= 0xD800 && any <= 0xDFFF;
        text += random() % 12 == 0 && !isSurrogate ? utf8Of(any) : kinds[random() % kinds.size()];
    }
    return text;
}

}  // namespace dragoman::testing
