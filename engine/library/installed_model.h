#pragma once

#include <filesystem>
#include <map>

#include "engine/language/language_pairs.h"
#include "engine/types/connection.h"

namespace dragoman {

inline constexpr const char* manifestName = "dragoman-model.json";

/// A model's folder in the library, as its manifest describes it.
struct InstalledModel {
    struct StoredFile {
        std::uint64_t size = 0;
        std::string checksum;  // blank for a model that an earlier release installed

        bool operator==(const StoredFile&) const = default;
    };

    std::string name;
    std::filesystem::path folder;
    std::string source;  // the id to install it by; blank if it was imported
    std::string alias;   // the name of what it was imported from, if it took another
    std::string revision;
    std::string format;
    std::string licence;  // blank if it is not known
    LanguagePairs languages;
    std::map<std::string, StoredFile> files;
    /// What was wrong with its first translation, if anything.
    std::string suspicion;
    /// A file whose checksum was found to be wrong.
    std::string damagedFile;
    /// Why it cannot be used, if it cannot.
    std::string problem;
    Connection connection;

    /// A folder that cannot be read has a problem. It throws only OutOfDescriptors.
    static InstalledModel inspect(const std::filesystem::path& folder);
    void writeManifest() const;

    bool isRemote() const { return connection.isRemote(); }
    bool isDecoderOnly() const;
    std::uint64_t bytes() const;
    /// For people: how much it says that verifying found no problem.
    const char* verdict() const;
};

bool isNonCommercial(const std::string& licence);
/// For people, such as "CC-BY-NC-4.0 (non-commercial)".
std::string describeLicence(const std::string& licence);

}  // namespace dragoman
