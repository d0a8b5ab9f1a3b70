#include "engine/install/other_catalogues.h"

#include <re2/re2.h>

#include "engine/library/archive.h"
#include "engine/library/checksum.h"

namespace dragoman {
namespace {

constexpr std::uint64_t maxCatalogueBytes = 16'000'000;

/// The server's names are used only if they are plain.
RemoteFile fileAt(const std::string& url, const std::string& checksum = {}) {
    const std::string path = url.substr(0, url.find_first_of("?#"));
    RemoteFile file{.url = url, .name = path.substr(path.rfind('/') + 1), .checksum = checksum};
    if (!RE2::PartialMatch(url, "^https?://") || !isPlainName(file.name) ||
        (!checksum.empty() && !isChecksum(checksum)))
        throw Error("an unusable file");
    return file;
}

std::string languageIn(const Json& code) {
    std::string canonical = canonicalLanguage(code);
    if (!RE2::FullMatch(canonical, "[a-z]{2,3}(-[A-Za-z0-9]+)*")) throw Error("an unusable language");
    return canonical;
}

template <class Read>
void addOffers(const Json& entries, std::vector<Offer>& offers, const Read& read) {
    for (const Json& entry : entries.get_ref<const Json::array_t&>()) {
        try {
            Offer offer = read(entry);
            if (isPlainName(offer.id) && !offer.files.empty() &&
                std::ranges::count(offers, offer.id, &Offer::id) == 0)
                offers.push_back(std::move(offer));
        } catch (const Json::exception&) {
            continue;
        } catch (const Error&) {
            continue;
        }
    }
}

std::vector<Offer> parseMozilla(const Json& root) {
    const std::string base = root.at("baseUrl");
    std::vector<Offer> offers;
    for (const auto& [pair, entries] : root.at("models").items()) {
        addOffers(entries, offers, [&](const Json& entry) -> Offer {
            if (!entry.at("releaseStatus").get<std::string>().starts_with("Release")) return {};
            const Direction direction{languageIn(entry.at("sourceLanguage")),
                                      languageIn(entry.at("targetLanguage"))};
            const Json& files = entry.at("files");
            Offer offer{fmt::format("firefox-{}-{}", describe({direction}),
                                    entry.at("architecture").get<std::string>()),
                        "Mozilla", LanguagePairs::of(direction),
                        files.at("model").value("uncompressedSize", std::uint64_t{0}), "MPL-2.0"};
            if (const auto members = languagesOfGroup(entry.at("sourceLanguage")); !members.empty()) {
                offer.sourceGroup = entry.at("sourceLanguage");
                offer.languages = {{{members, {direction.to}}}};
            }
            // Firefox has switched its shortlists off, since they cost quality.
            for (const char* part : {"model", "vocab", "srcVocab", "trgVocab"})
                if (files.contains(part) && !files[part].is_null())
                    offer.files.push_back(fileAt(base + "/" + files[part].at("path").get<std::string>()));
            offer.files.front().unpackedChecksum = files["model"].value("uncompressedHash", "");
            return offer;
        });
    }
    std::ranges::stable_sort(offers, std::greater(), &Offer::bytes);
    return offers;
}

std::vector<Offer> parseTranslateLocally(const Json& root) {
    std::vector<Offer> offers;
    addOffers(root.at("models"), offers, [](const Json& entry) -> Offer {
        const std::string name = entry.at("shortName");
        std::string from;
        std::string to;
        RE2::PartialMatch(name, "^([a-z]{2,3})-([a-z]{2,3})", &from, &to);
        LanguagePairs::Block block{{}, {languageIn(entry.value("trgTag", to))}};
        const Json tags = entry.value("srcTags", Json{{from, ""}});
        for (const auto& [tag, shown] : tags.items()) block.from.push_back(languageIn(tag));
        const RemoteFile file = fileAt(entry.at("url"), entry.value("checksum", ""));
        if (block.from.empty() || !isArchive(file.name)) return {};
        return {.id = "translatelocally-" + name,
                .publisher = "translateLocally",
                .languages = {{block}},
                .files = {file}};
    });
    return offers;
}

std::vector<Offer> parseArgos(const Json& root) {
    std::vector<Offer> offers;
    addOffers(root, offers, [](const Json& entry) -> Offer {
        const Direction direction{languageIn(entry.at("from_code")), languageIn(entry.at("to_code"))};
        Offer offer{"argos-" + describe({direction}), "Argos", LanguagePairs::of(direction)};
        for (const std::string link : entry.at("links"))
            if (offer.files.empty() && link.starts_with("http") && isArchive(link))
                offer.files.push_back(fileAt(link));
        return entry.value("type", "translate") == "translate" ? offer : Offer{};
    });
    return offers;
}

fs::path copyOf(const OtherCatalogue& catalogue, const Folders& folders) {
    return folders.cache / "catalogues" / (catalogue.name + ".json");
}

}  // namespace

std::vector<Offer> OtherCatalogue::stored(const Folders& folders) const {
    try {
        const fs::path file = copyOf(*this, folders);
        return fs::exists(file) ? parse(parseJson(readFile(file, maxCatalogueBytes), file))
                                : std::vector<Offer>();
    } catch (const std::exception&) {
        return {};
    }
}

std::size_t OtherCatalogue::refresh(const Folders& folders, const Progress& progress) const {
    if (!RE2::PartialMatch(url, "^https?://")) throw Error("\"{}\" is not an http or https address", url);
    progress.step("Fetching the catalogue of " + name, 0);
    const std::string text = Downloader({.subject = "the catalogue of " + name}, progress).text(url);
    std::size_t count = 0;
    try {
        count = parse(parseJson(text, url)).size();
    } catch (const Json::exception&) {
        count = 0;
    }
    if (count == 0) throw FileError(url, "lists no model in the form that {} uses", name);
    writeFile(copyOf(*this, folders), text);
    return count;
}

const std::vector<OtherCatalogue>& otherCatalogues() {
    static const std::vector<OtherCatalogue> all{
        {"mozilla",
         "https://storage.googleapis.com/moz-fx-translations-data--303e-prod-translations-data/db/"
         "models.json",
         parseMozilla},
        {"translatelocally", "https://translatelocally.com/models.json", parseTranslateLocally},
        {"argos", "https://raw.githubusercontent.com/argosopentech/argospm-index/main/index.json",
         parseArgos}};
    return all;
}

}  // namespace dragoman
