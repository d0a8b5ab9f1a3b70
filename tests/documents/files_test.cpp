#include "engine/document_jobs/document_files.h"
#include "engine/text/encodings.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"
#include "tests/documents/document_fixture.h"

namespace dragoman::testing {
namespace {

::testing::AssertionResult isRefused(const std::string& name, const std::string& bytes,
                                     const std::string& cause) {
    return failsSaying([&] { const Document document(bytes, name); }, {name + ": ", cause});
}

std::string repeated(const std::string& text, std::size_t times) {
    std::string result;
    while (times-- > 0) result += text;
    return result;
}

const std::string hello = wordFile("<w:p><w:r><w:t>Hello</w:t></w:r></w:p>");

TEST(BadFiles, DamageIsNamed) {
    EXPECT_TRUE(isRefused("a.docx", hello.substr(0, hello.size() / 2), "is cut short or damaged"));
    EXPECT_TRUE(isRefused("a.docx", "", "is empty"));
    EXPECT_TRUE(isRefused("a.docx", wordFile("<w:p>"),
                          "its part word/document.xml is not well-formed XML, at line 1"));
    std::string flipped = hello;
    flipped[hello.find("word/document.xml") + 40] ^= 1;
    EXPECT_TRUE(isRefused("a.docx", flipped, "cannot be unpacked"));
    EXPECT_TRUE(isRefused("a.xlf", "<xliff><file>", "is cut short"));
    EXPECT_TRUE(isRefused("a.docx", wordFile("Caf\xE9"), "not UTF-8 on line 1"));
    EXPECT_TRUE(isRefused("a.po", "msgid \"a\"\nmsgstr \"b\n", "line 2"));
    EXPECT_TRUE(isRefused("a.srt", "Just words.\n", "has no subtitles"));
    EXPECT_TRUE(isRefused("a.srt", "1\n00:01 --> soon\nHi\n", "on line 2"));
    EXPECT_TRUE(isRefused("a.txt", "Grüße für Zoë, Éva und Ömer.\nCaf\xE9.\n", "not UTF-8 on line 2"));
    EXPECT_TRUE(isRefused("a.txt", std::string("one\ntwo\0\0three", 14), "NUL byte on line 2"));
}

TEST(BadFiles, WrongNamesAndOldFormatsAreNamed) {
    EXPECT_TRUE(isRefused("a.pptx", hello, "is a Word document, and not a PowerPoint presentation"));
    EXPECT_TRUE(isRefused("a.txt", hello, "give it a name that ends in .docx"));
    EXPECT_TRUE(isRefused("a.docx", "<!DOCTYPE html><p>Hi", "is an HTML page"));
    EXPECT_TRUE(isRefused("a.doc", "{\\rtf1 Hi}", "Rich Text Format"));
    EXPECT_TRUE(isRefused("a.docx", Package::of({{"a.txt", "Hi"}}), "is a zip archive, but no document"));
    const std::string compound = "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";
    EXPECT_TRUE(isRefused("a.docx", compound + *encodedIn("UTF-16LE", "WordDocument"),
                          "old binary format of Microsoft Office; save it as DOCX"));
    EXPECT_EQ(Document(hello, "download").format().name, "docx");
}

TEST(BadFiles, EncryptionIsNamed) {
    EXPECT_TRUE(
        isRefused("a.xlsx", "\xD0\xCF\x11\xE0" + *encodedIn("UTF-16LE", "EncryptedPackage"), "password"));
    EXPECT_TRUE(isRefused("a.odt",
                          Package::of({{"mimetype", "application/vnd.oasis.opendocument.text"},
                                       {"META-INF/manifest.xml", "<encryption-data/>"}}),
                          "password"));
    EXPECT_TRUE(
        isRefused("a.epub",
                  Package::of({{"mimetype", "application/epub+zip"},
                               {"META-INF/encryption.xml", "<EncryptionMethod Algorithm=\"aes128-cbc\"/>"}}),
                  "DRM"));
    const ScratchFolder scratch;
    runIn(scratch.path(), "echo Hi >a && zip -q -P secret a.docx a");
    EXPECT_TRUE(isRefused("a.docx", contentOf(scratch / "a.docx"), "password"));
}

TEST(BadFiles, BombsAndDeepNestingAreRefused) {
    EXPECT_TRUE(isRefused("a.docx",
                          wordFile("", {{"word/media/a.png", repeated(std::string(1000, ' '), 30'000)}}),
                          "zip bomb"));
    // A part that is larger than it claims.
    std::string liar = wordFile(std::string(100'000, ' '));
    for (const std::size_t size : {liar.find("word/document.xml") - 8, liar.rfind("word/document.xml") - 22})
        liar.replace(size, 4, std::string("\x10\0\0\0", 4));
    EXPECT_TRUE(isRefused("a.docx", liar, "is not the size that it claims"));
    const std::string limit = "nested deeper than the limit of 512";
    EXPECT_TRUE(isRefused("a.docx", wordFile(repeated("<w:sdt>", 100'000)), limit));
    EXPECT_TRUE(isRefused("a.html", repeated("<div>", 100'000), limit));
    EXPECT_TRUE(isRefused("a.md", repeated(">", 100'000) + " a", limit));
    EXPECT_TRUE(isRefused("a.md", repeated("*a ", 2000) + repeated("a* ", 2000), limit));
    EXPECT_EQ(translated("a.html", repeated("<span>", 500) + "a"), repeated("<span>", 500) + "A");
}

TEST(BadFiles, NoEntityIsExpandedOrRead) {
    const ScratchFolder scratch;
    writeFile(scratch / "secret.dtd", "<!ENTITY e 'Leaked'>");
    const std::string body =
        "<xliff><file><body><trans-unit><source>a &e;</source></trans-unit></body></file></xliff>";
    EXPECT_TRUE(isRefused("a.xlf", "<!DOCTYPE xliff [<!ENTITY a 'aa'><!ENTITY e '&a;&a;'>]>" + body,
                          "declares entities"));
    EXPECT_TRUE(
        isRefused("a.xhtml", "<!DOCTYPE html [<!ENTITY e SYSTEM 'secret'>]><p>&e;</p>", "declares entities"));
    EXPECT_EQ(textsOf(Document("<!DOCTYPE xliff SYSTEM '" + (scratch / "secret.dtd").string() + "'>" + body,
                               "a.xlf")),
              std::vector<std::string>{"a &e;"});
}

TEST(Results, AreNamedAfterTheirSourcesAndNotTakenForSources) {
    const ScratchFolder scratch;
    for (const char* name : {"a.docx", "a.de.docx", "a.pdf", "a.pdf.de.docx", "~$a.docx", ".git/b.md",
                             "c.png", "d/e.de.txt", "d/f.pot", "d/f.fr.po", "d/f.old.txt", "g.doc"})
        writeFile(scratch / name, "x");
    EXPECT_THAT(documentsIn(scratch.path()).notice, HasSubstr("c.png, which is not named as a document"));
    EXPECT_THAT(documentsIn(scratch / "d").notice, HasSubstr("f.fr.po, named as a translation"));
    EXPECT_EQ(documentsIn(scratch / "d", "fr").notice, "");
    EXPECT_THAT(documentsIn(scratch.path()).documents,
                ::testing::ElementsAre(scratch / "a.docx", scratch / "a.pdf", scratch / "d/e.de.txt",
                                       scratch / "d/f.old.txt", scratch / "d/f.pot", scratch / "g.doc"));
    EXPECT_EQ(resultBeside(scratch / "a.pdf", "de", formatNamed("docx")), scratch / "a.pdf.de.docx");
    EXPECT_EQ(resultBeside("b.PDF", "de", formatNamed("html")), "b.de.html");
    EXPECT_EQ(resultBeside("f.pot", "fr", formatNamed("po")), "f.fr.po");
    EXPECT_EQ(resultBeside("a.log", "", formatNamed("text")), "a.translated.log");
    fs::create_symlink("a.docx", scratch / "link.docx");
    EXPECT_TRUE(
        failsSaying([&] { saveResult(scratch / "link.docx", "y", scratch / "a.docx", Replacing::Allowed); },
                    {"is the source"}));
}

std::string inkOf(const Document& document) {
    std::string text;
    for (const Paragraph& paragraph : document.paragraphs()) text += paragraph.text;
    std::erase_if(text, [](char each) { return isOneOf(each, U" \n"); });
    return text;
}

TEST(Samples, MappedBackEachHasItsTextAndItsOtherPartsAreUntouched) {
    SKIP_WITHOUT_TEST_DATA();
    int checked = 0;
    for (const fs::path& file :
         documentsIn(fs::path(environment({"DRAGOMAN_TEST_DATA"})) / "documents").documents) {
        SCOPED_TRACE(file);
        const Document source = Document::open(file);
        const Document result(translatedBy(inCyrillic, source).bytes,
                              resultBeside(file, "ru", source.resultFormat()));
        if (isAmong(source.format().name, "po xliff pdf")) continue;
        ++checked;
        EXPECT_NE(inkOf(result), inkOf(source));
        EXPECT_TRUE(inLatin(inkOf(result)) == inkOf(source));
        if (source.format().isText()) continue;
        Package before(source.bytes());
        Package after(result.bytes());
        ASSERT_EQ(after.names(), before.names());
        for (const std::string& part : before.names())
            EXPECT_TRUE(std::ranges::count(source.paragraphs(), part, &Paragraph::place) > 0 ||
                        contains(part, "/tables/") || contains(part, "/worksheets/") ||
                        after.read(part) == before.read(part))
                << part;
    }
    EXPECT_GT(checked, 20);
}

TEST(Samples, APdfKeepsItsBoxesAndBecomesWordHtmlOrText) {
    SKIP_WITHOUT_TEST_DATA();
    const fs::path file =
        fs::path(environment({"DRAGOMAN_TEST_DATA"})) / "documents/pdf/two-column-paper.pdf";
    for (const char* format : {"docx", "html", "text"}) {
        const Document source = Document::open(file, {.pdfResult = format});
        EXPECT_TRUE(std::ranges::none_of(source.paragraphs(),
                                         [](const Paragraph& each) { return each.boxes.empty(); }));
        const MadeUpDocument result = translatedBy(inCyrillic, source);
        EXPECT_THAT(result.notices, Contains(HasSubstr("layout of a PDF is not kept")));
        std::vector<std::string> texts = textsOf(Document(result.bytes, "a", {format}));
        std::ranges::transform(texts, texts.begin(), inLatin);
        EXPECT_THAT(texts, Contains(source.paragraphs().front().text)) << format;
    }
}

}  // namespace
}  // namespace dragoman::testing
