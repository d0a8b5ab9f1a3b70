#include "app/cli/destinations.h"

#include "app/cli/console.h"
#include "engine/document_jobs/document_files.h"
#include "platform/streams.h"

namespace dragoman::cli {
namespace {

fs::path resolved(const fs::path& path) {
    std::error_code unnamed;
    return fs::weakly_canonical(fs::absolute(path), unnamed);
}

}  // namespace

Destinations::Destinations(const TranslateArguments& arguments, const std::vector<Input>& inputs)
    : arguments_(arguments),
      isFolder_(arguments.output.ends_with('/') || fs::is_directory(arguments.output) ||
                (!arguments.output.empty() && !isStream(arguments.output) && !fs::exists(arguments.output) &&
                 std::ranges::any_of(arguments.files,
                                     [](const std::string& each) { return fs::is_directory(each); }))) {
    for (const Input& input : inputs)
        taken_.insert(resolved(input.path == "-" ? standardInputPath : input.path));
    for (const Input& input : inputs) {
        if (input.path == "-" && isFolder_)
            throw UsageError("standard input has no name, so --output must be a file");
        if (isNamed()) claim(arguments.output);
    }
}

void Destinations::claim(const fs::path& output) {
    if (!isStream(output) && !taken_.insert(resolved(output)).second)
        throw UsageError("writing {} would replace an input or another result; choose another --output",
                         output.string());
}

fs::path Destinations::take(const Input& input, const std::string& to, const DocumentFormat& resultFormat) {
    if (isNamed()) return arguments_.output;
    if (input.path == "-") return "-";
    fs::path output = resultBeside(input.path, to, resultFormat);
    if (arguments_.json && fs::path(input.path).has_extension()) output.replace_extension();
    if (arguments_.json) output += ".jsonl";
    if (isFolder_) output = arguments_.output / input.subfolder.value_or("") / output.filename();
    claim(output);
    return output;
}

std::vector<Input> inputsIn(const fs::path& folder, const TranslateArguments& arguments,
                            const std::string& to) {
    const fs::path results =
        arguments.output.empty() ? "" : resolved(arguments.output).lexically_relative(resolved(folder));
    std::vector<Input> inputs;
    const FolderContents contents = documentsIn(folder, to);
    if (!contents.notice.empty()) tell(contents.notice);
    for (const fs::path& file : contents.documents) {
        const fs::path inner = file.lexically_relative(folder);
        if (results == "." || !staysInside(results) || !staysInside(inner.lexically_relative(results)))
            inputs.push_back({file.string(), inner.parent_path()});
    }
    return inputs;
}

}  // namespace dragoman::cli
