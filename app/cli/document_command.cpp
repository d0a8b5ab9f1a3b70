#include "app/cli/document_command.h"

#include <fstream>

#include "engine/document_jobs/document_files.h"
#include "engine/documents/other_formats.h"
#include "engine/storage/sentence_store.h"
#include "engine/storage/settings.h"
#include "platform/streams.h"

namespace dragoman::cli {
namespace {

std::string startOf(const fs::path& file) {
    std::string start(16, '\0');
    start.resize(std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
    return start;
}

Document open(const Input& input, const TranslateContext& context) {
    const TranslateArguments& arguments = context.arguments;
    const EngineArguments& engine = context.session.arguments();
    DocumentOptions options{.format = arguments.format,
                            .language = engine.direction.from,
                            .columns = arguments.columns,
                            .encoding = {.given = arguments.encoding}};
    if (engine.options.lineBreaks == LineBreaks::Keep &&
        (arguments.format == "text" || (arguments.format.empty() && !isBinaryDocument(startOf(input.path)))))
        options.format = "lines";
    options.pdfResult = !arguments.pdfResult.empty() ? arguments.pdfResult
                        : arguments.output == "-"
                            ? "text"
                            : pdfResultNamed(context.destinations.isNamed() ? arguments.output : "");
    if (!isStream(input.path))
        return Document::open(input.path, options, ConsoleProgress(input.path).progress());
    InputStream stream(input.path);
    std::string bytes;
    stream.readRestInto(bytes, maxDocumentBytes);
    return {std::move(bytes), stream.name(), options};
}

bool storesSentences(const Folders& folders) {
    try {
        return Settings::load(folders).storesSentences;
    } catch (const FileError& error) {
        tell(fmt::format("sentences are not stored: {}", error.what()));
        return false;
    }
}

bool isPlainText(const DocumentFormat& format) {
    return format.name == "text" || format.name == "lines";
}

/// Scripts rely on a new result of a text taking the old one's place. Where a person may have worked on it,
/// it stays.
Replacing replacingFor(const Input& input, const fs::path& output, const DocumentFormat& format,
                       const TranslateContext& context, const Folders& folders) {
    const TranslateArguments& arguments = context.arguments;
    if (arguments.sharesOutput && !arguments.overwrite) return Replacing::Refused;
    if (arguments.overwrite || arguments.json || (isPlainText(format) && !input.subfolder) ||
        (format.isText() && context.destinations.isNamed()))
        return Replacing::Allowed;
    try {
        if (format.isText() && fs::exists(output) && fs::exists(SentenceStore::fileIn(folders)) &&
            SentenceStore(folders).isResult(readFile(output, maxDocumentBytes)))
            return Replacing::Allowed;
    } catch (const FileError&) {
        return Replacing::Refused;
    }
    return Replacing::Refused;
}

void noteResult(std::string_view bytes, const Folders& folders) {
    try {
        SentenceStore(folders).noteResult(bytes);
    } catch (const FileError&) {
        return;  // the run has said why
    }
}

void tellOfReuse(const std::string& name, const DocumentTranslation& translation) {
    using enum DocumentTranslation::Origin;
    const auto count = [&](DocumentTranslation::Origin origin) {
        return std::ranges::count(translation.sentences(), origin, &DocumentTranslation::Sentence::origin);
    };
    if (count(Store) > 0)
        tell(fmt::format("{}: {} of {} sentences were translated earlier", name, count(Store),
                         translation.sentences().size()));
    if (count(Memory) > 0)
        tell(fmt::format("{}: {} of {} sentences are from the translation memory", name, count(Memory),
                         translation.sentences().size()));
}

}  // namespace

bool isDocument(const Input& input, const TranslateArguments& arguments, const TranslationOptions& options) {
    if ((!arguments.format.empty() && arguments.format != "text") || !arguments.columns.empty()) return true;
    if (isStream(input.path)) return arguments.bilingual;
    if (!fs::is_regular_file(input.path)) return false;
    if (isBinaryDocument(startOf(input.path))) return true;
    if (options.raw || arguments.json) return false;
    const DocumentFormat* named = arguments.format.empty() && options.lineBreaks != LineBreaks::Keep
                                      ? formatByExtension(input.path)
                                      : nullptr;
    const bool isRefused =
        arguments.format.empty() && options.lineBreaks != LineBreaks::Keep && namesOtherFormat(input.path);
    return (named != nullptr && !isPlainText(*named)) || isRefused || arguments.bilingual ||
           fs::file_size(input.path) <= maxParagraphCharacters;
}

const DocumentFormat& translateDocument(const Input& input, const TranslateContext& context) {
    const TranslateArguments& arguments = context.arguments;
    Session& session = context.session;
    if (session.arguments().options.raw)
        throw UsageError("--raw takes only lines of plain text, and {} is a document", input.path);
    const Document document = open(input, context);
    const std::string name = document.name().string();
    if (const std::string news = session.followLanguageOf(document); !news.empty()) tell(name + " " + news);

    const Folders folders = session.arguments().folders();
    const fs::path output = context.destinations.take(input, context.target(), document.resultFormat());
    try {
        requireFittingName(output, arguments.json ? formatNamed("text") : document.resultFormat());
    } catch (const BadInput& error) {
        throw UsageError("{}", error.what());
    }
    if (!isStream(output))
        requireWritable(output, input.path, replacingFor(input, output, document.format(), context, folders));

    // What comes through a pipe leaves no trace.
    const bool usesStore = !arguments.noStore && !isStream(input.path) && storesSentences(folders);
    DocumentTranslation translation(document, session.translator());
    session.run(translation, {.folders = folders, .usesStore = usesStore, .usesMemory = !arguments.noMemory},
                ConsoleProgress(name).progress());
    using enum DocumentTranslation::Languages;
    const WrittenDocument result = arguments.json
                                       ? WrittenDocument{recordsOf(session, document, translation)}
                                       : translation.write(document, arguments.bilingual ? Both : Target);
    translation.flagShrunk(result);
    if (isStream(output)) {
        redirectTo(output);
        print(result.bytes);
    } else {
        saveResult(output, result.bytes, input.path,
                   replacingFor(input, output, document.format(), context, folders));
        if (usesStore && document.format().isText()) noteResult(result.bytes, folders);
    }

    tellOfReuse(name, translation);
    for (const std::string& notice : result.notices) tell(fmt::format("{}: {}", name, notice));
    if (!isStream(output) && !context.destinations.isNamed()) tell("wrote " + output.string());
    for (const DocumentTranslation::Sentence& sentence : translation.sentences())
        for (std::size_t i = 0; i < sentence.count; ++i) context.flags.add(sentence.translation()->flags);
    return document.format();
}

}  // namespace dragoman::cli
