#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "engine/documents/encoded_text.h"
#include "engine/documents/markup/markup_tree.h"

namespace dragoman {

inline constexpr std::uint64_t maxPartBytes = 256'000'000;

/// A document that is a zip archive of parts. Those that are not rewritten are copied without being unpacked.
class Package {
public:
    /// The bytes must outlive it. Throws if it is damaged, encrypted, or unpacks to more than the limits
    /// allow.
    explicit Package(std::string_view bytes);
    ~Package();

    /// In the order of the archive.
    const std::vector<std::string>& names() const { return names_; }
    bool has(const std::string& name) const { return indices_.contains(name); }
    std::string read(const std::string& name);

    /// Gives a part to `visit`, and keeps what that changes. An error then names the part.
    void rewriteXml(const std::string& name, const std::function<void(MarkupTree&)>& visit);
    void rewriteText(const std::string& name, Declaration declaration,
                     const std::function<std::string(std::string_view)>& rewrite);

    /// The archive as it is now.
    std::string finish();

    /// A new archive of names and contents.
    static std::string of(const std::vector<std::pair<std::string, std::string>>& parts);

private:
    struct Archive;

    std::unique_ptr<Archive> archive_;
    std::vector<std::string> names_;
    std::map<std::string, std::uint64_t> indices_;
    std::map<std::string, std::string> changed_;
    std::set<std::string> wasRead_;
    std::uint64_t readBytes_ = 0;
};

}  // namespace dragoman
