#include "engine/storage/history.h"
#include "tests/support/fixtures.h"

namespace dragoman::testing {
namespace {

using namespace std::chrono_literals;
using Texts = std::vector<std::string>;

class Histories : public ::testing::Test {
protected:
    Texts sources(const std::string& words = {}) const {
        Texts all;
        for (const History::Entry& entry : history.search(words)) all.push_back(entry.source);
        return all;
    }

    void add(const std::string& source, std::chrono::seconds time = 0s, const std::string& to = "de") const {
        history.add({{"en", to}, source, "Übersetzt", std::chrono::sys_seconds(time)});
    }

    ScratchFolder scratch;
    Folders folders = Folders::under(scratch.path());
    History history{folders};
};

TEST_F(Histories, ATextThatIsTypedOnStaysOneEntry) {
    for (const char* source : {"The ho", "The house", "Other", " ", "The house"}) add(source);
    EXPECT_EQ(sources(), (Texts{"The house", "Other"}));
    add("The house is old", 1h);
    add("The house is old", 1h, "fr");
    EXPECT_EQ(sources(), (Texts{"The house is old", "The house is old", "The house", "Other"}));
}

TEST_F(Histories, SearchTakesWordsAsTheyAreInAnyCase) {
    EXPECT_EQ(sources(), Texts());
    EXPECT_TRUE(fs::is_empty(scratch.path()));
    for (const char* source : {"100% of O'Neill", "1000 of them"}) add(source);
    EXPECT_EQ(sources("o'neill 0%"), Texts{"100% of O'Neill"});
    EXPECT_EQ(sources("üBERS them"), Texts{"1000 of them"});
    EXPECT_EQ(sources("_"), Texts());
}

TEST_F(Histories, WhatIsRemovedLeavesTheFile) {
    for (const char* source : {"secret", "private"}) add(source);
    history.remove({history.search("secret").at(0).id});
    EXPECT_EQ(contentOf(scratch / "history.sqlite").find("secret"), std::string::npos);
    history.clear();
    EXPECT_EQ(contentOf(scratch / "history.sqlite").find("private"), std::string::npos);
    writeFile(scratch / "history.sqlite", std::string(500, 'x'));
    EXPECT_TRUE(failsSaying([&] { add("more"); }, {"history.sqlite"}));
    history.clear();
    add("more");
    EXPECT_EQ(sources(), Texts{"more"});
}

TEST_F(Histories, TheModelsWordingNeverTakesThePlaceOfACorrection) {
    const auto add = [&](const char* translation, bool isCorrected) {
        history.add({.direction = {"en", "de"},
                     .source = "Hi",
                     .translation = translation,
                     .isCorrected = isCorrected});
    };
    add("Hallo", false);
    add("Servus", true);
    EXPECT_EQ(history.search("").size(), 1);
    add("Hallo", false);
    EXPECT_EQ(history.search("Servus").size(), 1);
}

}  // namespace
}  // namespace dragoman::testing
