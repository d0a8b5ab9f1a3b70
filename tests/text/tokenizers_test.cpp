#include <fmt/format.h>
#include <gmock/gmock.h>

#include "engine/text/unicode.h"
#include "engine/tokenizer/moses.h"
#include "engine/tokenizer/opennmt.h"
#include "engine/tokenizer/word_tokenizer.h"
#include "engine/tokenizer/you_token_to_me.h"
#include "tests/support/fixtures.h"
#include "tests/support/toolkit_files.h"

// The expected pieces are those that sacremoses, subword-nmt and pyonmttok give.
namespace dragoman::testing {
namespace {

SharedVocabulary vocabularyOf(const std::string& pieces) {
    auto vocabulary = std::make_shared<Vocabulary>();
    for (const std::string all = "<unk> </s> " + pieces; const TextSpan& span : splitAtSpaces(all))
        vocabulary->add(std::string(span.in(all)));
    return vocabulary;
}

std::string spelled(const Tokenizer& tokenizer, const Tokens& tokens) {
    std::string text;
    for (const TokenId token : tokens) text += (text.empty() ? "" : " ") + tokenizer.piece(token);
    return text;
}

void expectBothWays(const Tokenizer& tokenizer, const std::string& text, const std::string& pieces,
                    const std::string& joined = {}) {
    EXPECT_EQ(spelled(tokenizer, tokenizer.encode(text)), pieces);
    EXPECT_EQ(tokenizer.decode(tokenizer.encode(text)), joined.empty() ? text : joined);
}

SharedTokenizer openNmtWith(const std::string& pieces, const char* options, SubwordModel subwords = {}) {
    return makeOpenNmtTokenizer(vocabularyOf(pieces), OpenNmtOptions::read({"options", Json::parse(options)}),
                                std::move(subwords));
}

TEST(Moses, SplitsAndJoinsByEachLanguagesRules) {
    const MosesOptions options{
        .normalizer = MosesOptions::Normalizer::Plain, .splitsDashes = true, .escapes = true};
    for (const auto& [language, text, words, joined] : std::vector<std::array<std::string, 4>>{
             {"en", "Mr. Li isn't well-off, e.g. 1,000.50 (No. 5)...",
              "Mr. Li isn &apos;t well @-@ off , e.g. 1,000.50 ( No. 5 ) ..."},
             {"en", "The dogs' “toys”, R&D.", "The dogs &apos; &quot; toys , &quot; R &amp; D.",
              "The dogs' \"toys,\" R & D."},
             {"fr", "L'eau\u00A0: 10\u00A0000 litres ?", "L&apos; eau : 10,000 litres ?",
              "L'eau : 10,000 litres ?"},
             {"de", "Am 3. Mai gab's 100. Gut.", "Am 3. Mai gab &apos; s 100 . Gut .",
              "Am 3. Mai gab 's 100. Gut."},
             {"es-MX", "¿Qué? Sr. Gil.", "¿ Qué ? Sr. Gil ."}})
        expectBothWays(*withMoses(makeWordTokenizer(vocabularyOf(words)), options, language), text, words,
                       joined);
}

TEST(Bpe, ReadsEachFormOfCodesAndTakesLinearTimeOnOneLongWord) {
    for (const char* codes :
         {bpeCodes, "t h 9\r\nth e</w> 5\r\ni s</w> 2\r\n", "t h\ne </w>\nth e</w>\ni s\nis </w>"})
        expectBothWays(*makeBpeTokenizer(vocabularyOf("the th@@ is e@@ n"), {codes, "codes"}),
                       "the this then", "the th@@ is th@@ e@@ n");
    EXPECT_EQ(BpeCodes("a a\naa aa", "codes").split(std::string(200'001, 'a')).size(), 50'001);
    EXPECT_TRUE(failsSaying([] { BpeCodes("a b\nc\n", "codes"); }, {"codes", "line 2"}));
}

TEST(YouTokenToMe, MergesByRankAndJoinsUnknownCharacters) {
    const auto tokenizer = makeYouTokenToMe("3 2\n9601 4\n97 5\n98 6\n5 6 7\n4 5 8\n1 0 2 3\n", "model");
    expectBothWays(*tokenizer, "ab aab xyb", "▁ ab ▁a ab ▁ <unk> b", "ab aab ⁇b");
    EXPECT_TRUE(
        failsSaying([] { makeYouTokenToMe("3 2\n9601 4\n97 99", "model"); }, {"model", "YouTokenToMe"}));
}

TEST(OpenNmtTokenizer, MarksJointsAndCapitals) {
    for (
        const auto& [options, text, pieces] : std::vector<std::tuple<const char*, std::string, std::string>>{
            {R"({"mode": "aggressive", "joiner_annotate": true})", "It's 2.5 or A4",
             "It ￭'￭ s 2 ￭.￭ 5 or A ￭4"},
            {R"({"mode": "conservative", "spacer_annotate": true})", "A well-off 2.5, ok",
             "A ▁well-off ▁2.5 , ▁ok"},
            {R"({"mode": "aggressive", "joiner_annotate": true, "case_markup": true, "soft_case_regions": true})",
             "WiFi IS ON, sir",
             "｟mrk_case_modifier_C｠ wi￭ ｟mrk_case_modifier_C｠ fi ｟mrk_begin_case_region_U｠ is on "
             "｟mrk_end_case_region_U｠ ￭, sir"}})
        expectBothWays(*openNmtWith(pieces, options), text, pieces);
}

TEST(Tokenizers, KeepOffsetsBothWaysAndMakeNoControlTokenOfAnyText) {
    const std::string pieces =
        fmt::format("{} ￭. ￭, t￭ ｟mrk_case_modifier_C｠", fmt::join(bpePieces(0), " "));
    const SharedTokenizer bpe = makeBpeTokenizer(vocabularyOf(pieces), {bpeCodes, "codes"});
    const MosesOptions full{MosesOptions::Normalizer::Full, true, true, true};
    const std::array tokenizers{
        bpe, withMoses(bpe, full, "en"), withMoses(bpe, full, "fr"),
        withMoses(makeYouTokenToMe("2 1\n9601 4\n97 5\n4 5 6\n1 0 2 3", "model"), full, "de"),
        openNmtWith(pieces, R"({"mode": "aggressive", "joiner_annotate": true, "case_markup": true})",
                    BpeCodes(bpeCodes, "codes"))};
    const TokenizedText known = tokenizers[1]->encodeWithSpans("  “the” (is)");
    EXPECT_EQ(known.spans[0].in(known.text), "“");
    EXPECT_EQ(known.spans[4].in(known.text), "is");
    std::mt19937 random(3);
    for (int round = 0; round < 200; ++round) {
        const std::string text = awkwardText(random, 12) + " </s>";
        for (const SharedTokenizer& tokenizer : tokenizers) {
            const TokenizedText encoded = tokenizer->encodeWithSpans(text);
            ASSERT_EQ(encoded.spans.size(), encoded.tokens.size());
            EXPECT_THAT(encoded.tokens, ::testing::Not(::testing::Contains(tokenizer->require("</s>"))));
            for (const TextSpan& span : encoded.spans)
                ASSERT_TRUE(span.end <= text.size() && isUtf8(span.in(text))) << text;
            const TokenizedText decoded = tokenizer->decodeWithSpans(encoded.tokens);
            std::string parts;
            for (const TextSpan& span : decoded.spans) parts += span.in(decoded.text);
            EXPECT_EQ(std::pair(parts, decoded.spans.size()), std::pair(decoded.text, encoded.tokens.size()));
        }
    }
}

}  // namespace
}  // namespace dragoman::testing
