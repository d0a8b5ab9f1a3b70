#pragma once

#include <sys/wait.h>

#include "engine/support/json_file.h"
#include "tests/support/fake_hub.h"
#include "tests/support/fixtures.h"
#include "tests/support/tiny_model.h"

namespace dragoman::testing {

struct Result {
    int status = 0;
    std::string output;
    std::string errors;
};

class CommandLine : public ::testing::Test {
protected:
    /// Runs shell text in which $cli is the program, with the tiny model in the folder acme/tiny.
    Result shell(const std::string& script, const std::string& input = {}) const {
        writeFile(scratch / "stdin", input);
        // NOLINTNEXTLINE(bugprone-command-processor): the tests write their own command lines
        const int status = std::system(fmt::format("cd '{}'; cli='{}'; export DRAGOMAN_HOME='{}' HF_HOME=hub "
                                                   "HF_HUB_OFFLINE= CUDA_VISIBLE_DEVICES= "
                                                   "HF_ENDPOINT={}; ({}) <stdin >stdout 2>stderr",
                                                   scratch.path().string(), CLI_PATH, home.string(),
                                                   hub.options().endpoint, script)
                                           .c_str());
        return {WEXITSTATUS(status), contentOf(scratch / "stdout"), contentOf(scratch / "stderr")};
    }

    Result run(const std::string& arguments, const std::string& input = {}) const {
        return shell("$cli " + arguments, input);
    }

    static ::testing::AssertionResult ends(const Result& result, int status, const std::string& message) {
        if (result.status == status && result.errors.find(message) != std::string::npos)
            return ::testing::AssertionSuccess();
        return ::testing::AssertionFailure() << "status " << result.status << ": " << result.errors;
    }

    ScratchFolder scratch;
    fs::path home = scratch / "home";
    fs::path model = writeModel(scratch / "acme/tiny");
    FakeHub hub{scratch.path()};
};

}  // namespace dragoman::testing
