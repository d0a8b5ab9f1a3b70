#include <bit>

#include "engine/checkpoints/containers/pickle.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

class OptionsConverter {
public:
    explicit OptionsConverter(const std::filesystem::path& origin) : origin_(origin) {}

    Json convert(const Pickled& object) {
        // Shared parts can make a short pickle stand for an endless tree.
        constexpr std::size_t maxWeight = 20'000'000;
        constexpr std::size_t maxDepth = 32;
        weight_ += sizeof(Pickled) + object.text.size() + (object.state ? object.state->items.size() : 0);
        if (weight_ > maxWeight || ancestors_.size() > maxDepth)
            throw FileError(origin_, "is damaged: its options are too large or too deep");
        if (std::ranges::count(ancestors_, &object) > 0) return {};
        ancestors_.push_back(&object);
        Json converted = valueOf(object);
        ancestors_.pop_back();
        return converted;
    }

private:
    Json valueOf(const Pickled& object) {
        using enum Pickled::Kind;
        Json value;
        switch (object.kind) {
            case Boolean:
                return object.integer != 0;
            case Integer:
                return object.integer;
            case Float:
                return std::bit_cast<double>(object.integer);
            case String:
                return isUtf8(object.text) ? Json(object.text) : Json();
            case Tuple:
            case List:
                value = Json::array();
                for (const Pickled* item : object.items) value.push_back(convert(*item));
                return value;
            case Dictionary:
                value = Json::object();
                for (std::size_t i = 0; i < object.items.size(); i += 2)
                    if (const Json key = convert(*object.items[i]); key.is_string())
                        value[key.get<std::string>()] = convert(*object.items[i + 1]);
                return value;
            case Object:
                return contentOf(object);
            default:
                return {};
        }
    }

    Json contentOf(const Pickled& object) {
        if (object.text.starts_with("omegaconf."))
            return convert(object["_content"] ? object["_content"] : object["_val"]);
        if (object.text == "argparse Namespace" && object.state != nullptr) return convert(*object.state);
        // As a set and a member of an enumeration are made.
        return object.items.size() == 1 ? convert(*object.items[0]) : Json();
    }

    const std::filesystem::path& origin_;
    std::vector<const Pickled*> ancestors_;
    std::size_t weight_ = 0;
};

}  // namespace

JsonFile optionsIn(const Pickled& object, const std::filesystem::path& origin) {
    Json options = OptionsConverter(origin).convert(object);
    return {origin, options.is_object() ? std::move(options) : Json::object()};
}

}  // namespace dragoman
