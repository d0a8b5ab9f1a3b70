#include "engine/documents/pdf/scans/ocr.h"

#include <array>
#include <future>
#include <iterator>
#include <map>
#include <set>
#include <sstream>

#include "engine/documents/pdf/recovery.h"
#include "engine/documents/pdf/scans/picture_header.h"
#include "engine/documents/pdf/tools.h"
#include "engine/language/language_detection.h"
#include "engine/language/writing.h"
#include "platform/core_count.h"
#include "platform/streams.h"

namespace dragoman::pdf {
namespace {

constexpr double ocrDotsPerInch = 300;
constexpr double maxOcrSide = 4200;   // in pixels
constexpr double bestRowHeight = 44;  // in pixels
constexpr double maxSkew = 0.026;     // in radians, which is a degree and a half
constexpr int maxOcrProcesses = 4;
// In letters. A page that has some text of its own is a scan only if it shows many more.
constexpr double minLettersBesideText = 150;
constexpr double minLettersToTellOf = 15;

double lettersOf(const SourcePage& page) {
    auto letters = static_cast<double>(page.turnedGlyphs);
    for (const Fragment& each : page.fragments) letters += weightedLength(textOf(each.runs));
    return letters;
}

ChildResult runTesseract(std::vector<std::string> arguments, std::string_view input,
                         const std::stop_token& stop) {
    arguments.insert(arguments.begin(), "tesseract");
    // Its own threads make it slower.
    return runTool(std::move(arguments), "tesseract-ocr", input, stop, {"OMP_THREAD_LIMIT=1"});
}

/// Tesseract's name for it.
std::string dataFor(const std::string& language) {
    static const std::map<std::string, std::string> unusual{
        {"nob", "nor"}, {"nno", "nor"}, {"tgl", "fil"}, {"kur", "kmr"}};
    const std::string code = threeLetterCode(language);
    if (code == "zho" || code == "yue") return regionalLanguage(language) == "zh-CN" ? "chi_sim" : "chi_tra";
    return unusual.contains(code) ? unusual.at(code) : code;
}

std::string adviceFor(const std::string& language) {
    std::string package = "tesseract-ocr-" + dataFor(language);
    std::ranges::replace(package, '_', '-');
    return fmt::format("needs OCR in {}; install the package {}", languageName(language), package);
}

std::set<std::string> installedData(const std::stop_token& stop) {
    std::istringstream list(runTesseract({"--list-langs"}, {}, stop).output);
    return {std::istream_iterator<std::string>(list), {}};
}

/// A page that reads badly is tried each other way up. One that is askew, or has huge letters, is read again.
PageReading readingOf(std::string_view pdf, const SourcePage& page, const std::string& data,
                      const std::stop_token& stop) {
    const double resolution =
        std::min(ocrDotsPerInch, 72 * maxOcrSide / std::max({page.width, page.height, 1.0}));
    Raster upright(rendered(pdf, {{page.number}, resolution}, stop));
    const auto readAfter = [&](int turns, double angle = 0) {
        PageReading own{turns == 0 ? upright : upright.turned(turns), {}, turns, angle};
        if (angle != 0) own.raster = own.raster.rotated(angle);
        const ChildResult result = runTesseract(
            {standardInputPath, "stdout", "-l", data, "--dpi", "300", "-c", "tessedit_create_hocr=1"},
            own.raster.file(), stop);
        if (result.end != ChildResult::End::Succeeded)
            throw Error("could not be read by OCR on page {} ({})", page.number,
                        printable(result.complaints));
        own.recognition = parseHocr(result.output);
        return own;
    };
    PageReading best = readAfter(0);
    const Recognition& known = best.recognition;
    for (const int turns : known.hasTurnedRows ? std::array{1, 3, 2} : std::array{2, 1, 3}) {
        const double letters = weightedLength(known.text());
        if (known.sureness() >= 0.4 * letters && !(known.hasTurnedRows && letters < minLettersBesideText))
            break;
        if (PageReading other = readAfter(turns);
            other.recognition.sureness() > std::max(known.sureness(), 0.0))
            best = std::move(other);
    }
    const bool isHuge = known.usualHeight() > 2 * bestRowHeight;
    if (!isHuge && std::abs(known.skew()) < maxSkew) return best;
    if (isHuge)
        upright =
            Raster(rendered(pdf, {{page.number}, resolution * bestRowHeight / known.usualHeight()}, stop));
    PageReading again = readAfter(best.turns, -known.skew());
    return again.recognition.sureness() > 0.8 * known.sureness() ? std::move(again) : std::move(best);
}

}  // namespace

std::vector<std::string> recognise(std::string_view pdf, const std::vector<ScannedPage>& pages,
                                   const std::string& language, const Progress& progress) {
    if (pages.empty()) return {};
    const std::set<std::string> installed = installedData(progress.stop);
    std::string chosen = language.empty() ? "en" : language;
    if (!installed.contains(dataFor(chosen))) throw MissingPackage("{}", adviceFor(chosen));
    std::vector<std::string> notices;
    std::vector<int> read;
    std::vector<int> illegible;
    std::vector<int> passedOver;
    bool isGuessed = language.empty();
    for (std::size_t done = 0; done < pages.size();) {
        progress.step("Reading scanned pages", static_cast<double>(done) / static_cast<double>(pages.size()));
        std::vector<std::future<PageReading>> batch(
            std::min<std::size_t>(pages.size() - done, std::min(usableCores(), maxOcrProcesses)));
        for (std::size_t i = 0; i < batch.size(); ++i)
            batch[i] = std::async(std::launch::async, readingOf, pdf, std::cref(pages[done + i].text),
                                  dataFor(chosen), progress.stop);
        for (std::future<PageReading>& future : batch) {
            const PageReading own = future.get();
            const DetectedLanguage found =
                isGuessed ? detectLanguage(own.recognition.text(), {}) : DetectedLanguage();
            isGuessed &= !found.isSure;
            if (found.isSure && dataFor(found.code) != dataFor(chosen)) {
                if (installed.contains(dataFor(found.code))) {
                    chosen = found.code;
                    break;
                }
                notices.push_back(fmt::format("It was read as English, so letters may be wrong: it {}.",
                                              adviceFor(found.code)));
            }
            const ScannedPage& page = pages[done++];
            const double needed =
                page.text.fragments.empty() && page.text.turnedGlyphs == 0 ? 0 : minLettersBesideText;
            if (own.recognition.rows.empty()) continue;
            if (needed > 0 && own.recognition.sureness() < needed && !isUnreadable(page.text)) {
                if (own.recognition.sureness() > lettersOf(page.text) + minLettersToTellOf)
                    passedOver.push_back(page.text.number);
                continue;
            }
            if (adopt(page, own)) illegible.push_back(page.text.number);
            read.push_back(page.text.number);
        }
    }
    if (!read.empty())
        notices.push_back(
            fmt::format("{} can miss words, most of all on pictures and buttons.",
                        read == std::vector{1} ? "OCR" : "OCR has read " + listOfPages(read) + ". It"));
    if (!illegible.empty())
        notices.push_back(fmt::format("Some words on {} could not be read by OCR.", listOfPages(illegible)));
    if (!passedOver.empty())
        notices.push_back(fmt::format("Text in a picture on {} is not translated.", listOfPages(passedOver)));
    return notices;
}

std::string pdfOfPicture(std::string_view bytes, const std::stop_token& stop) {
    requireReadablePicture(bytes);
    const std::set<std::string> installed = installedData(stop);
    if (!installed.contains("eng")) throw MissingPackage("{}", adviceFor("en"));
    // Tesseract has the decoders. Taking each page for one character that it may not write spares its search.
    ChildResult result = runTesseract({standardInputPath, "stdout", "--psm", "10", "-c",
                                       "tessedit_create_pdf=1", "-c", "tessedit_char_whitelist=\uE000"},
                                      bytes, stop);
    if (result.end != ChildResult::End::Succeeded || !result.output.starts_with("%PDF"))
        throw Error("is damaged or truncated; get a new copy");
    return std::move(result.output);
}

}  // namespace dragoman::pdf
