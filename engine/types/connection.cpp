#include "engine/types/connection.h"

#include <re2/re2.h>

#include <algorithm>
#include <sstream>

#include "platform/error.h"

namespace dragoman {

bool TritonAddress::looksLikeOne(std::string_view text) {
    return text.starts_with("triton://") || text.starts_with("tritons://");
}

TritonAddress TritonAddress::parse(const std::string& text, const std::string& usualModel) {
    static const RE2 form(
        R"((?:triton|http)(s?)://((?:[\w.-]+|\[[\da-fA-F:.]+\])(?::\d{1,5})?)((?:/[\w+-][\w.+-]*)*)/?)");
    std::string secure;
    std::string host;
    std::string path;
    if (!RE2::FullMatch(text, form, &secure, &host, &path) || (path.empty() && usualModel.empty()))
        throw Error("\"{}\" is no address of a model; give triton://HOST:PORT/NAME, or tritons:// for HTTPS",
                    printable(text));
    if (path.empty()) path = "/" + usualModel;
    TritonAddress address{!secure.empty(), host, path.substr(0, path.rfind('/')),
                          path.substr(path.rfind('/') + 1)};
    RE2::Replace(&address.prefix, "/v2/models$", "");
    return address;
}

std::string TritonAddress::text() const {
    return fmt::format("triton{}://{}{}/{}", isSecure ? "s" : "", host, prefix, model);
}

std::string TritonAddress::inferenceUrl() const {
    const bool hasPort = RE2::PartialMatch(host, R"(:\d+$)");
    return fmt::format("http{}://{}{}{}/v2/models/{}/infer", isSecure ? "s" : "", host,
                       hasPort || isSecure ? "" : ":8000", prefix, model);
}

Connection Connection::of(const std::vector<std::string>& urls, const std::string& usualModel) {
    Connection connection;
    for (const std::string& list : urls) {
        std::istringstream parts(list);
        for (std::string url; std::getline(parts, url, ',');) {
            TritonAddress address = TritonAddress::parse(url, usualModel);
            if (std::ranges::count(connection.addresses, address) == 0)
                connection.addresses.push_back(std::move(address));
            if (connection.addresses.size() > maxAddresses)
                throw Error("a model can have at most {} addresses", maxAddresses);
        }
    }
    if (!connection.isRemote()) throw Error("a remote model needs an address");
    return connection;
}

std::string Connection::hosts() const {
    std::string all;
    for (const TritonAddress& each : addresses) all += (all.empty() ? "" : ", ") + each.host;
    return all;
}

}  // namespace dragoman
