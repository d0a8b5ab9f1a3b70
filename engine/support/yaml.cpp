#include "engine/support/yaml.h"

#include <yaml-cpp/yaml.h>

namespace dragoman {
namespace {

// Aliases can make a short text stand for an endless one.
constexpr int maxNodes = 10000;
constexpr int maxYamlDepth = 16;

Json toJson(const YAML::Node& node, int depth, int& nodes) {
    if (++nodes > maxNodes || depth > maxYamlDepth)
        throw YAML::Exception(YAML::Mark::null_mark(), "it is too large");
    if (node.IsScalar()) {
        const bool isQuoted = node.Tag() == "!";
        const Json value = isQuoted ? Json() : Json::parse(node.Scalar(), nullptr, false);
        return value.is_boolean() || value.is_number() ? value : Json(node.Scalar());
    }
    Json converted = node.IsMap() ? Json::object() : node.IsSequence() ? Json::array() : Json();
    for (const auto& each : node) {
        if (node.IsMap())
            converted[each.first.Scalar()] = toJson(each.second, depth + 1, nodes);
        else
            converted.push_back(toJson(each, depth + 1, nodes));
    }
    return converted;
}

}  // namespace

JsonFile parseYaml(const std::string& text, const std::filesystem::path& origin) {
    try {
        int nodes = 0;
        Json root = toJson(YAML::Load(text), 0, nodes);
        if (!root.is_object()) throw FileError(origin, "has no settings");
        return {origin, std::move(root)};
    } catch (const YAML::Exception& error) {
        throw FileError(origin, "has YAML that cannot be read: {}", printable(error.msg));
    }
}

}  // namespace dragoman
