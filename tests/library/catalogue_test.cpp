#include <gmock/gmock.h>
#include <sstream>

#include "engine/api/routing.h"
#include "engine/api/source_finder.h"
#include "engine/checkpoints/language_tags.h"
#include "engine/install/other_catalogues.h"
#include "engine/install/small_models.h"
#include "engine/library/checksum.h"
#include "engine/text/replacing.h"
#include "tests/support/installing.h"

namespace dragoman::testing {
namespace {

using Names = std::vector<std::string>;

Names firstOffers(const Direction& wanted, std::size_t count,
                  const Catalogue& catalogue = Catalogue::builtIn()) {
    Names names;
    for (const Offer& offer : catalogue.offersFor(canonicalDirection(wanted)))
        if (names.size() < count) names.push_back(offer.name() + (offer.isGuess ? "?" : ""));
    return names;
}

TEST(Languages, AllNamesOfALanguageGiveOneCode) {
    for (const auto& [code, names] :
         std::map<std::string, Names>{{"he", {"iw", "heb", "heb_Hebr"}},
                                      {"nb", {"no", "nor", "nob_Latn"}},
                                      {"nn", {"nno_Latn"}},
                                      {"zh", {"zh-Hans", "zh-CN", "zho_Hans", "cmn_Hans", "cmn"}},
                                      {"zh-Hant", {"zho_Hant", "cmn_Hant", "zh-TW", "zt"}},
                                      {"ar", {"arb_Arab", "ara"}},
                                      {"arz", {"arz_Arab"}},
                                      {"pt-BR", {"pt_br", "pob", "pb"}},
                                      {"tl", {"fil", "tgl_Latn"}},
                                      {"sr", {"srp_Cyrl"}},
                                      {"sr-Latn", {"srp_Latn"}},
                                      {"ko", {"kor_Hang"}},
                                      {"ja", {"jpn_Jpan"}},
                                      {"jv", {"jw"}},
                                      {"ms", {"zsm_Latn"}}}) {
        EXPECT_EQ(canonicalLanguage(code), code);
        for (const std::string& name : names) EXPECT_EQ(canonicalLanguage(name), code) << name;
    }
    EXPECT_EQ(languageOfTag(">>cmn_Hans<<", TagStyle::Opus), "zh");
    EXPECT_EQ(languageOfTag("<2translate>", TagStyle::Madlad), "");
}

TEST(Languages, AUserMayGiveANameButNotNonsense) {
    EXPECT_EQ(directionMeant({"English", "pt_br"}), (Direction{"en", "pt-BR"}));
    for (const char* text : {"xx", "de,fr", "Klingonish"})
        EXPECT_TRUE(failsSaying([&] { directionMeant({"", text}); }, {text, "not a language"}));
    EXPECT_TRUE(firstOffers({"en", "zz"}, 1).empty());
}

TEST(Languages, NoTwoTagsOfAFamilyShareACode) {
    for (const auto& [style, count] :
         {std::pair{TagStyle::M2m, 100U}, {TagStyle::Nllb, 202U}, {TagStyle::Mbart, 52U}}) {
        std::map<std::string, std::string> tags;
        for (const std::string& tag : usualTags(style)) {
            const std::string code = languageOfTag(tag, style);
            EXPECT_TRUE(tags.emplace(code, tag).second) << tag << " and " << tags[code];
            EXPECT_EQ(canonicalLanguage(code), code);
        }
        EXPECT_EQ(tags.size(), count);
    }
}

TEST(Languages, DetectedTextFindsItsTag) {
    const ScratchFolder scratch;
    const Checkpoint nllb = openCheckpoint(writeModel(scratch / "nllb", {Family::Nllb}));
    for (const auto& [tag, text] :
         {std::pair{"heb_Hebr", "הילדים משחקים בגינה כי מזג האוויר נעים היום."},
          {"nob_Latn", "Regjeringen har ikke bestemt seg for hva som skal skje med broen etter uværet."},
          {"zho_Hant", "因為今天天氣很好，孩子們在花園裡玩，老師說這個問題還沒有解決。"},
          {"zho_Hans", "因为今天天气很好，孩子们在花园里玩，老师说这个问题还没有解决。"},
          {"arb_Arab", "الأطفال يلعبون في الحديقة لأن الطقس جميل اليوم."},
          {"tha_Thai", "เด็กกำลังเล่นอยู่ในสวน"}}) {
        for (const Names& preferred : {Names(), nllb.languages.sources()}) {
            const Prompt prompt =
                nllb.promptFor(nllb.languages.match({detectLanguage(text, preferred).code, "id"}).value());
            EXPECT_EQ(nllb.sourceTokenizer->piece(prompt.before.at(0)), tag);
            EXPECT_EQ(nllb.targetTokenizer->piece(prompt.decoderPrefix.at(0)), "ind_Latn");
        }
    }
}

TEST(Languages, ARegionNeedNotMatchButATargetsScriptMust) {
    const LanguagePairs model{{{{"en", "zh"}, {"pt", "pt-PT", "zh", "en"}}}};
    EXPECT_EQ(model.match({"en-GB", "pt-BR"}), (Direction{"en", "pt"}));
    EXPECT_EQ(model.match({"zh-Hant", "pt-PT"}), (Direction{"zh", "pt-PT"}));
    EXPECT_EQ(model.match({"", "en"}), (Direction{"zh", "en"}));
    for (const Direction& lacked : {Direction{"en", "zh-Hant"}, {"en", "en"}, {"enm", "pt"}})
        EXPECT_FALSE(model.serves(lacked)) << describe({lacked});
}

TEST(Offers, AModelForThePairComesFirstOrElseM2m) {
    EXPECT_EQ(firstOffers({"en", "zh-Hant"}, 1), Names{"opus-mt-en-zh"});
    EXPECT_EQ(firstOffers({"en", "th"}, 1), Names{"m2m100_418M"});
    EXPECT_EQ(firstOffers({"tha", "ind"}, 99).back(), "opus-mt-th-id?");
    EXPECT_EQ(Catalogue::builtIn().find("opus-mt-en-th")->id, "Helsinki-NLP/opus-mt-en-th");
    EXPECT_TRUE(isNonCommercial(Catalogue::builtIn().find("nllb-200-distilled-600M")->licence));
}

TEST(Offers, EveryNtrexLanguageHasOneToAndFromEnglish) {
    std::istringstream codes(
        "afr amh arb aze-Latn bak bel bem ben bod bos bul cat ces ckb-Arab cym dan deu div dzo ell est eus "
        "ewe fao fas "
        "fij fil fin fra fra-CA fuc gle glg guj hau heb hin hmn hrv hun hye ibo ind isl ita jpn kan kat kaz "
        "khm kin kir "
        "kmr kor lao lav lit ltz mal mar mey mkd mlg mlt mon mri msa mya nde nep nld nno nob nso nya orm pan "
        "pol por "
        "por-BR prs pus ron rus shi sin slk slv smo sna-Latn snd-Arab som spa spa-MX sqi srp-Cyrl srp-Latn "
        "ssw swa swe "
        "tah tam tat tel tgk-Cyrl tha tir ton tsn tuk tur uig ukr urd uzb ven vie wol xho yor yue zho-CN "
        "zho-TW zul");
    const Catalogue catalogue = Catalogue::builtIn();
    Names onlyGuessed;
    for (std::string code; codes >> code;) {
        for (const Direction& wanted : {Direction{"en", code}, {code, "en"}}) {
            const Names offers = firstOffers(wanted, 2, catalogue);
            ASSERT_FALSE(offers.empty()) << code;
            if (offers.front().ends_with('?') && wanted.from == "en") onlyGuessed.push_back(code);
        }
    }
    EXPECT_EQ(onlyGuessed, (Names{"mey", "nde", "shi", "tah"}));
}

TEST(Offers, WordsMayNameLanguages) {
    for (const Names& words : {Names{"thai", "to", "Indonesian"}, {"th-id"}, {"tha", "id"}})
        EXPECT_EQ(OfferQuery::of(words).direction, (Direction{"th", "id"}));
    EXPECT_EQ(Catalogue::builtIn().search(OfferQuery::of({"NLLB", "thai", "600m"})).size(), 1);
}

InstalledModel modelFor(const std::string& name, const Names& from, const Names& to,
                        std::uint64_t bytes = 1) {
    return {.name = name, .languages = {{{from, to}}}, .files = {{"weights", {bytes}}}};
}

TEST(Routes, ATextIsOfferedForeignOrWithoutAClue) {
    const SourceFinder finder({modelFor("fr-de", {"fr"}, {"de"}), modelFor("en-de", {"en"}, {"de"})}, "de");
    const FoundSource french = finder.find("Le vieux pont a été fermé après la tempête de lundi.");
    EXPECT_TRUE(french.isOffered);
    EXPECT_EQ(french.language, "fr");
    const FoundSource german = finder.find("Die Brücke wurde nach dem Sturm gesperrt.");
    EXPECT_TRUE(german.isAlreadyIn("de"));
    EXPECT_TRUE(german.isAlreadyIn("de-AT"));
    EXPECT_FALSE(german.isAlreadyIn(""));
    const FoundSource japanese = finder.find("今日はいい天気ですね。");
    EXPECT_TRUE(japanese.isForeign());
    EXPECT_FALSE(japanese.isAlreadyIn("de"));
    const FoundSource digits = finder.find("12 34");
    EXPECT_FALSE(digits.isOffered || digits.isForeign());
    EXPECT_EQ(digits.language, "en");
}

TEST(Routes, TheBestDirectModelComesFirstAndThenAPivot) {
    const Names many{"en", "th", "id", "de"};
    std::vector models{modelFor("many", many, many, 9),    modelFor("th-en", {"th"}, {"en"}),
                       modelFor("en-fr", {"en"}, {"fr"}),  modelFor("en-id", {"en"}, {"id"}),
                       modelFor("silent", {""}, {""}, 99), modelFor("any-en", {""}, {"en"}, 99)};
    const auto namesFor = [&](const Direction& wanted) {
        Names names;
        for (const Route& route : routesFor(models, wanted)) names.push_back(route.name());
        return names;
    };
    EXPECT_EQ(namesFor({"th", "id"}), (Names{"many", "th-en + en-id"}));
    EXPECT_EQ(namesFor({"th", "en"}), (Names{"th-en", "many", "any-en"}));
    EXPECT_EQ(namesFor({"de", "fr"}), (Names{"many + en-fr"}));
    EXPECT_EQ(namesFor({"ja", ""}), (Names{"silent", "any-en"}));
    EXPECT_EQ(sourceLanguagesOf(models, "fr"), many);
    models[0].suspicion = "it loops";
    EXPECT_EQ(namesFor({"th", "id"}).front(), "th-en + en-id");
}

class OtherCatalogues : public WithLibrary {
protected:
    std::string addressOf(const std::string& file) const {
        return options.endpoint + "/files/static/" + file;
    }

    std::size_t refresh(const std::string& name, const std::string& content) const {
        writeFile(files / "list.json", content);
        OtherCatalogue catalogue = *std::ranges::find(otherCatalogues(), name, &OtherCatalogue::name);
        catalogue.url = addressOf("list.json");
        return catalogue.refresh(folders, {});
    }

    fs::path files = scratch / "hub/static";
};

TEST_F(OtherCatalogues, ArgosIndexIsReadAndAFailedFetchKeepsIt) {
    SKIP_WITHOUT_TEST_DATA();
    EXPECT_EQ(refresh("argos", contentOf(modelFile("argos/index.json"))), 96);
    EXPECT_TRUE(failsSaying([&] { refresh("argos", R"({"error": 1})"); }, {"lists no model"}));
    EXPECT_EQ(firstOffers({"en", "th"}, 2, Catalogue::load(folders)), (Names{"argos-en-th", "m2m100_418M"}));
    EXPECT_TRUE(Catalogue::load(folders).find("argos-en-zh-Hant"));
}

TEST_F(OtherCatalogues, MozillasCompressedFilesAreCheckedAndGetNoToken) {
    SKIP_WITHOUT_TEST_DATA();
    copyOf(modelFile("bergamot-tiny"), files);
    const std::string checksum = sha256Of(files / "model.intgemm.alphas.bin", {});
    runIn(files, "gzip model.intgemm.alphas.bin vocab.spm lex.s2t.bin");
    const auto listing = [&](const std::string& hash) {
        const Json entry{{"architecture", "tiny"},
                         {"releaseStatus", "Release Desktop"},
                         {"sourceLanguage", "en"},
                         {"targetLanguage", "de"},
                         {"files",
                          {{"model", {{"path", "model.intgemm.alphas.bin.gz"}, {"uncompressedHash", hash}}},
                           {"lexicalShortlist", {{"path", "lex.s2t.bin.gz"}}},
                           {"vocab", {{"path", "vocab.spm.gz"}}}}}};
        Json unreleased = entry;
        unreleased.update({{"architecture", "base"}, {"releaseStatus", nullptr}});
        Json escaping = entry;
        escaping["architecture"] = "/../../x";
        return Json{{"baseUrl", options.endpoint + "/files/static"},
                    {"models", {{"en-de", {unreleased, entry, escaping}}}}}
            .dump();
    };
    options.token = "secret";
    EXPECT_EQ(refresh("mozilla", listing(std::string(64, '0'))), 1);
    EXPECT_TRUE(failsSaying([&] { install("firefox-en-de-tiny"); }, {"checksum is wrong"}));
    refresh("mozilla", listing(checksum));
    const InstalledModel model = install("firefox-en-de-tiny");
    EXPECT_EQ(std::tie(model.format, model.licence, model.languages),
              std::tuple("Bergamot", "MPL-2.0", LanguagePairs::of({"en", "de"})));
    EXPECT_EQ(requestsEndingIn("lex.s2t.bin.gz"), 0);
    EXPECT_FALSE(fs::exists(model.folder / ".download"));
    EXPECT_EQ(requestsEndingIn("secret"), 0);
    refresh("mozilla", replaced(listing(checksum), R"("sourceLanguage":"en")", R"("sourceLanguage":"hbs")"));
    const Offer offer = Catalogue::load(folders).offersFor({"bs", "de"}).front();
    EXPECT_EQ(offer.publisher, "Mozilla");
    EXPECT_TRUE(install(offer.id).languages.serves({"hr", "de"}));
}

TEST_F(OtherCatalogues, SmallModelsAreMozillasFirstAndGoThroughEnglish) {
    SKIP_WITHOUT_TEST_DATA();
    copyOf(modelFile("bergamot-tiny"), files);
    writeModel(scratch / "hub/Helsinki-NLP/opus-mt-fr-en", {.from = "fr", .to = "en"});
    const Json entry{
        {"architecture", "tiny"},
        {"releaseStatus", "Release"},
        {"sourceLanguage", "en"},
        {"targetLanguage", "de"},
        {"files", {{"model", {{"path", "model.intgemm.alphas.bin"}}}, {"vocab", {{"path", "vocab.spm"}}}}}};
    writeFile(files / "models.json",
              Json{{"baseUrl", options.endpoint + "/files/static"}, {"models", {{"en-de", {entry}}}}}.dump());
    const OtherCatalogue mozilla{"mozilla", addressOf("models.json"), otherCatalogues().front().parse};
    EXPECT_THAT(
        installSmallModels({{"fr", "de"}, {"en", "de"}, {"en", "th"}}, folders, Hub(options), mozilla, {}),
        ::testing::ElementsAre(::testing::StartsWith("English into Thai has no model")));
    EXPECT_EQ(chooseRoute(Library(folders).list(), {"fr", "de"})->name(),
              "opus-mt-fr-en + firefox-en-de-tiny");
    EXPECT_EQ(Library(folders).list().size(), 2);
}

TEST(CatalogueSearch, MatchesAsOneTypesAndPutsAGuessLast) {
    const Catalogue catalogue = Catalogue::builtIn();
    const std::string typed = "portuguese";
    for (std::size_t length = 2; length <= typed.size(); ++length)
        EXPECT_THAT(catalogue.search(OfferQuery::of({"english", typed.substr(0, length)})),
                    ::testing::Contains(::testing::Field(&Offer::id, "Helsinki-NLP/opus-mt-tc-big-en-pt")))
            << length;
    const std::vector<Offer> offers = catalogue.offersFor({"fr", "th"});
    EXPECT_TRUE(!offers.front().isGuess && offers.back().isGuess);
}

TEST_F(OtherCatalogues, ATranslateLocallyArchiveResumesWithoutAKnownSize) {
    SKIP_WITHOUT_TEST_DATA();
    writeFile(copyOf(modelFile("bergamot-tiny"), files / "ende.student") / "model_info.json",
              R"({"shortName": "en-de-tiny", "version": 1.0})");
    runIn(files, "tar czf ende.tar.gz ende.student");
    const Json entry{{"shortName", "en-de-tiny"},
                     {"url", addressOf("ende.tar.gz")},
                     {"checksum", sha256Of(files / "ende.tar.gz", {})}};
    const Json local{{"shortName", "en-fr-tiny"}, {"url", "file:///ende.tar.gz"}};
    EXPECT_EQ(refresh("translatelocally", Json{{"models", {entry, local}}}.dump()), 1);
    hub.setFault(FakeHub::Fault::DropsHalfway);
    EXPECT_THROW(install("translatelocally-en-de-tiny"), NetworkError);
    hub.setFault(FakeHub::Fault::None);
    EXPECT_TRUE(install("translatelocally-en-de-tiny").files.contains("model.intgemm.alphas.bin"));
    EXPECT_EQ(requestsEndingIn(".tar.gz"), 1);
    EXPECT_EQ(import({files / "ende.tar.gz"}).languages, LanguagePairs::of({"en", "de"}));
}

}  // namespace

}  // namespace dragoman::testing
