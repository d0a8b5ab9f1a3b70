#pragma once

#include "engine/install/downloader.h"
#include "engine/language/language_pairs.h"
#include "engine/support/folders.h"

namespace dragoman {

struct KnownAnswer {
    Direction direction;
    std::string source;
    std::string target;
};

/// A model that can be downloaded.
struct Offer {
    std::string id;  // a hub id, or a plain name where `files` says what to get
    std::string publisher;
    LanguagePairs languages;
    std::uint64_t bytes = 0;  // of the download, roughly; 0 if it is not known
    std::string licence;      // blank if it is not known
    std::optional<KnownAnswer> knownAnswer;
    std::vector<RemoteFile> files;
    /// Only its name is likely: nobody has looked whether it exists.
    bool isGuess = false;
    /// The code that its publisher has for its several sources, such as "hbs".
    std::string sourceGroup;
    std::uint64_t memoryBytes = 0;  // that it takes once it is loaded, roughly; 0 if it is not known

    /// Whether this computer has the memory for it, and some to spare.
    bool fits() const;
    std::string name() const { return id.substr(id.find('/') + 1); }
};

struct OfferQuery {
    Direction direction;
    std::string language;            // on either side
    std::vector<std::string> words;  // of a name or a publisher

    /// One of the words may name a language, and two a direction, by code or in English.
    static OfferQuery of(const std::vector<std::string>& words, const Direction& direction = {});
    bool isForPair() const { return !direction.from.empty() && !direction.to.empty() && words.empty(); }
};

struct Catalogue {
    std::vector<std::string> starters;  // hub ids, in order of preference
    std::vector<Offer> offers;          // in order of preference

    /// models/catalogue.json, which is compiled in.
    static Catalogue builtIn();
    /// That, and the other catalogues as they were when they were last fetched. It uses no network.
    static Catalogue load(const Folders& folders);

    /// By id or by name. Any name such as opus-mt-en-fi gives a guess.
    std::optional<Offer> find(const std::string& id) const;

    /// What would serve, with the recommendation first: the models made for the two languages, and then the
    /// multilingual ones. If none is made for them, the name that OPUS-MT's would have comes last. A blank
    /// side is left open.
    std::vector<Offer> offersFor(const Direction& wanted) const;

    std::vector<Offer> search(const OfferQuery& query) const;

    /// Every language that some offer has.
    std::vector<std::string> languages() const;
};

}  // namespace dragoman
