#include "tests/support/fixtures.h"

#include <fstream>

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
    } catch (const Error& error) {
        for (const std::string& part : parts)
            if (std::string_view(error.what()).find(part) == std::string_view::npos)
                return ::testing::AssertionFailure()
                       << "\"" << error.what() << "\" does not say \"" << part << "\"";
        return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << "it did not fail";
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

std::vector<std::string> newsLines(const std::string& language, std::size_t count) {
    std::ifstream file(fs::path(environment({"DRAGOMAN_TEST_DATA"})) / "ntrex" / (language + ".txt"));
    std::vector<std::string> lines;
    std::string line;
    for (int number = 0; lines.size() < count && std::getline(file, line); ++number)
        if (number % 9 == 0) lines.push_back(line);
    if (lines.size() < count)
        throw Error("DRAGOMAN_TEST_DATA lacks {} lines of ntrex/{}.txt", count, language);
    return lines;
}

}  // namespace dragoman::testing
