#include "app/cli/document_command.h"
#include "app/cli/line_reader.h"
#include "engine/document_jobs/document_files.h"
#include "engine/documents/other_formats.h"

namespace dragoman::cli {
namespace {

class TranslateCommand {
public:
    TranslateCommand(const EngineArguments& engine, const TranslateArguments& arguments)
        : arguments_(arguments),
          session_(engine),
          inputs_(listInputs()),
          destinations_(arguments, inputs_),
          context_{arguments, session_, destinations_, flags_, spelledLanguage(engine.direction.to)} {}

    ExitStatus run() {
        for (const Input& input : inputs_) attempt([&] { translate(input); });
        flags_.report(listingOption_);
        session_.printStats();
        return status_ == Done && arguments_.strict && flags_.flagged() > 0 ? Flagged : status_;
    }

private:
    /// One bad input does not stop the others.
    void attempt(const std::function<void()>& work) {
        try {
            work();
        } catch (const UsageError& error) {
            tell(error.what());
            status_ = WrongUsage;
        } catch (const std::exception& error) {
            tell(messageOf(error) +
                 (dynamic_cast<const ResultExists*>(&error) != nullptr ? "; --overwrite replaces it" : ""));
            status_ = std::max(status_, Failed);
        }
    }

    std::vector<Input> listInputs() {
        std::vector<Input> inputs;
        for (const std::string& path :
             arguments_.files.empty() ? std::vector<std::string>{"-"} : arguments_.files) {
            attempt([&] {
                if (!fs::is_directory(path)) return inputs.push_back({path});
                std::ranges::copy(inputsIn(path, arguments_, session_.arguments().direction.to),
                                  std::back_inserter(inputs));
            });
        }
        return inputs;
    }

    void translate(const Input& input) {
        if (!isDocument(input, arguments_, session_.arguments().options)) return translateText(input);
        const DocumentFormat& format = translateDocument(input, context_);
        if (format.isText() && format.name != "text" && format.name != "lines")
            listingOption_ = inputs_.size() == 1 ? fmt::format("--json --format {}", format.name)
                                                 : "--json, with --format for text that has markup,";
    }

    void translateText(const Input& input) {
        const TranslationOptions& options = session_.arguments().options;
        LineReader reader(input.path, options.raw ? LineBreaks::Keep : options.lineBreaks,
                          arguments_.encoding);
        if (const std::string news = session_.followLanguageOf(reader.peek());
            !news.empty() && !reader.peek().empty())
            tell(reader.name() + " " + news);
        if (const char* structure = structureOf(reader.peek()); structure != nullptr &&
                                                                arguments_.format.empty() && !options.raw &&
                                                                options.lineBreaks != LineBreaks::Keep)
            tell(fmt::format("{} looks like {}, but is read as plain text; see --format", reader.name(),
                             structure));
        const fs::path output = destinations_.take(input, context_.target(), formatNamed("text"));
        if (isStream(output)) {
            redirectTo(output);
            return translateStream(reader, print);
        }
        requireWritable(
            output, input.path,
            !arguments_.overwrite && (arguments_.sharesOutput || (input.subfolder && !arguments_.json))
                ? Replacing::Refused
                : Replacing::Allowed);
        AtomicFile file(fs::is_symlink(output) ? fs::weakly_canonical(output) : output);
        file.keepAsPrivateAs(input.path);
        translateStream(reader, [&](std::string_view text) { file.append(text); });
        file.commit();
        if (arguments_.output.empty()) tell("wrote " + output.string());
    }

    void translateStream(LineReader& reader, const std::function<void(std::string_view)>& write) {
        std::vector<std::string> earlier;
        for (std::string text = reader.next(); !text.empty(); text = reader.next()) {
            const TranslatedText result = session_.translate(
                text, {.origin = reader.name(), .firstLine = reader.firstLine(), .earlier = earlier});
            for (const Segment& span : result.spans) earlier.emplace_back(span.in(text));
            if (std::ssize(earlier) > maxContextSentences)
                earlier.erase(earlier.begin(), earlier.end() - maxContextSentences);
            write(arguments_.json ? recordsOf(session_, text, reader.firstLine(), result)
                                  : assemble(text, result.spans, result.sentences));
            for (const SharedTranslation& sentence : result.sentences) flags_.add(sentence->flags);
        }
    }

    const TranslateArguments& arguments_;
    ExitStatus status_ = Done;
    Session session_;
    std::vector<Input> inputs_;
    Destinations destinations_;
    FlagTally flags_;
    TranslateContext context_;
    std::string listingOption_ = "--json";
};

}  // namespace

ExitStatus translate(const EngineArguments& engine, const TranslateArguments& arguments) {
    return TranslateCommand(engine, arguments).run();
}

}  // namespace dragoman::cli
