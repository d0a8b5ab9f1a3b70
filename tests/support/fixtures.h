#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <random>

#include "engine/support/folders.h"
#include "platform/error.h"
#include "platform/files.h"

namespace dragoman::testing {

/// A new folder that is removed afterwards.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    const fs::path& path() const { return path_; }
    fs::path operator/(const fs::path& name) const { return path_ / name; }

private:
    fs::path path_;
};

/// Passes if `work` throws an error whose message holds all of `parts`.
::testing::AssertionResult failsSaying(const std::function<void()>& work,
                                       const std::vector<std::string>& parts);

/// Waits for up to a minute, without handling events.
bool eventually(const std::function<bool()>& condition);

std::string contentOf(const fs::path& file);
/// Replaces the first `from` in a file, where it must be.
void replaceIn(const fs::path& file, std::string_view from, std::string_view to);

/// A library with t5-small in it, which ./check installs.
Folders realModelFolders();
/// A path in the test data's folder of model files.
fs::path modelFile(const std::string& name);
/// A copy that can be changed.
fs::path copyOf(const fs::path& folder, const fs::path& copy);
/// Runs shell text in a folder, and throws if it fails.
void runIn(const fs::path& folder, const std::string& script);

/// Every ninth line of NTREX, up to `count`.
std::vector<std::string> newsLines(const std::string& language, std::size_t count);

/// All of NTREX.
std::vector<std::string> allNewsLines(const std::string& language);

/// Valid UTF-8 made of awkward things: scripts, marks, links, controls and layout.
std::string awkwardText(std::mt19937& random, int atoms);

}  // namespace dragoman::testing

#define SKIP_WITHOUT(variable) \
    if (::dragoman::environment({variable}).empty()) GTEST_SKIP() << (variable) << " is not set"
#define SKIP_WITHOUT_REAL_MODEL() SKIP_WITHOUT("DRAGOMAN_TEST_HOME")
#define SKIP_WITHOUT_TEST_DATA() SKIP_WITHOUT("DRAGOMAN_TEST_DATA")
