#include "engine/document_jobs/document_files.h"

#include <algorithm>
#include <set>

#include "engine/api/errors.h"
#include "engine/documents/document.h"
#include "engine/documents/filters/filters.h"
#include "engine/documents/markup/tag.h"
#include "engine/language/languages.h"

namespace dragoman {
namespace {

/// If it is named as the result of one of `sources`, which are paths with and without their extensions: the
/// language in its name.
std::string languageOfResult(const fs::path& file, const std::set<fs::path>& sources, const std::string& to) {
    const fs::path stem =
        file.stem().extension().string().starts_with(".backup") ? file.stem().stem() : file.stem();
    const std::string ending = stem.extension().string();
    if (ending.size() < 2 || !sources.contains(file.parent_path() / stem.stem())) return {};
    const std::string language = ending.substr(1);
    if (language == "translated" || language == to) return "translated";
    return baseLanguage(language).size() == 2 && !languageMeant(language).empty() ? language : "";
}

/// Most JSON in a folder is a program's settings, so there it must prove to hold messages.
bool isDocument(const fs::path& file) {
    const DocumentFormat* format = formatByExtension(file);
    // Few of a folder's pictures are of text.
    if (format != nullptr && format->name == "picture") return false;
    if (format == nullptr || format->name != "json") return format != nullptr || isOldOfficeName(file);
    try {
        return holdsJsonMessages(readFile(file, maxTextDocumentBytes));
    } catch (const FileError&) {
        return false;
    }
}

fs::path targetOf(const fs::path& result) {
    return fs::is_symlink(result) ? fs::weakly_canonical(result) : result;
}

std::string noticeOfOthers(std::size_t count, const fs::path& first) {
    if (count == 0) return {};
    return count == 1 ? fmt::format("left out {}, which is not named as a document", first.string())
                      : fmt::format("left out {} files that are not named as documents, such as {}", count,
                                    first.string());
}

/// Returns a notice of those that are not for the target. Only their names say that they are results:
/// report.it.md may be about IT.
std::string dropResults(std::vector<fs::path>& files, const std::set<fs::path>& sources,
                        const std::string& to) {
    std::vector<fs::path> doubtful;
    std::erase_if(files, [&](const fs::path& file) {
        const std::string language = languageOfResult(file, sources, to);
        if (!language.empty() && language != "translated") doubtful.push_back(file);
        return !language.empty();
    });
    if (doubtful.empty()) return {};
    return fmt::format(
        "left out {}{}, named as a translation of another file; give it by name to translate it",
        doubtful.front().string(),
        doubtful.size() > 1 ? fmt::format(" and {} more", doubtful.size() - 1) : "");
}

}  // namespace

FolderContents documentsIn(const fs::path& folder, const std::string& to) {
    std::vector<fs::path> files;
    std::set<fs::path> sources;
    std::size_t others = 0;
    fs::path firstOther;
    for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::recursive_directory_iterator();
         ++entry) {
        const fs::path& path = entry->path();
        const std::string name = path.filename().string();
        std::error_code unreadable;
        if (name.starts_with('.') || name.starts_with("~$") ||
            isAmong(name, "CMakeLists.txt requirements.txt robots.txt")) {
            entry.disable_recursion_pending();
        } else if (entry->is_directory(unreadable) && !entry->is_symlink(unreadable)) {
            // One that cannot be read is listed, so that it fails in its turn and not in silence.
            if (const fs::directory_iterator trial(path, unreadable); !unreadable) continue;
            entry.disable_recursion_pending();
            files.push_back(path);
        } else if (entry->is_regular_file(unreadable) && isDocument(path)) {
            files.push_back(path);
            sources.insert({path, path.parent_path() / path.stem()});
        } else if (others++ == 0 || path < firstOther) {
            firstOther = path;
        }
        if (files.size() > 2 * maxDocumentsInFolder) break;
    }
    const bool isCut = files.size() > 2 * maxDocumentsInFolder;
    std::ranges::sort(files);
    std::string notice = noticeOfOthers(others, firstOther);
    if (const std::string more = dropResults(files, sources, to); !more.empty())
        notice += (notice.empty() ? "" : "; ") + more;
    if (isCut || files.size() > maxDocumentsInFolder)
        throw FileError(folder, "has more than the limit of {} documents", maxDocumentsInFolder);
    if (files.empty()) throw FileError(folder, "has no document that can be translated");
    return {std::move(files), notice};
}

fs::path resultBeside(const fs::path& source, const std::string& to, const DocumentFormat& resultFormat) {
    fs::path stem = source.parent_path() / source.stem();
    std::string extension = source.extension().string();
    const DocumentFormat* named = formatByExtension(source);
    if (extension == ".pot" && resultFormat.name == "po") extension = ".po";
    if (named != &resultFormat && (named == nullptr ? !resultFormat.isText() : !named->isText())) {
        extension = resultFormat.extension();
        // A PDF often lies beside the document that it was made from.
        if (fs::exists(stem.string() + extension)) stem = source;
    }
    return stem += "." + (to.empty() ? "translated" : to) + extension;
}

std::string pdfResultNamed(const fs::path& result) {
    const DocumentFormat* named = formatByExtension(result);
    return std::string(named != nullptr && isAmong(named->name, "pdf docx html text") ? named->name : "");
}

void requireFittingName(const fs::path& result, const DocumentFormat& format) {
    const DocumentFormat* named = formatByExtension(result);
    if (named != nullptr && named != &format && !(named->isText() && format.isText()))
        throw BadInput(
            fmt::format("the result is {}, so {} is no name for it", format.title, result.string()));
}

void requireWritable(const fs::path& result, const fs::path& source, Replacing replacing) {
    std::error_code absent;
    if (fs::equivalent(result, source, absent))
        throw FileError(result, "is the source, which is never replaced");
    if (fs::is_directory(result)) throw FileError(result, "is a folder");
    if (replacing == Replacing::Refused && fs::exists(result) && fs::file_size(result) > 0)
        throw ResultExists(result, "is there already");
    try {
        const AtomicFile trial(targetOf(result));
    } catch (const FileError& error) {
        const std::string_view message = error.what();
        throw WriteError(result, "cannot be written{}", message.substr(message.rfind(':')));
    }
}

void saveResult(const fs::path& result, std::string_view bytes, const fs::path& source, Replacing replacing) {
    requireWritable(result, source, replacing);
    AtomicFile file(targetOf(result));
    file.keepAsPrivateAs(source);
    file.append(bytes);
    file.commit();
}

fs::path keepCopyOf(const fs::path& result) {
    for (int number = 1;; ++number) {
        fs::path copy = result;
        copy.replace_extension(
            fmt::format("backup{}{}", number > 1 ? std::to_string(number) : "", result.extension().string()));
        if (fs::copy_file(result, copy, fs::copy_options::skip_existing)) return copy;
    }
}

}  // namespace dragoman
