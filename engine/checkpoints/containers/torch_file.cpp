#include <algorithm>

#include "engine/checkpoints/containers/file_storage.h"
#include "engine/checkpoints/containers/pickle.h"
#include "engine/checkpoints/containers/zip_archive.h"
#include "platform/error.h"

namespace dragoman {
namespace {

using Kind = Pickled::Kind;
using namespace std::string_view_literals;

constexpr std::uint64_t maxPickleBytes = 16'000'000;
constexpr auto zipMagic = "PK\x03\x04"sv;
constexpr auto legacyMagic = "\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19"sv;

struct StorageType {
    ElementType element;
    std::uint64_t size;
};

const std::map<std::string, StorageType>& storageTypes() {
    using enum ElementType;
    static const std::map<std::string, StorageType> types{
        {"torch FloatStorage", {Float32, 4}},     {"torch HalfStorage", {Float16, 2}},
        {"torch BFloat16Storage", {BFloat16, 2}}, {"torch DoubleStorage", {Unsupported, 8}},
        {"torch LongStorage", {Unsupported, 8}},  {"torch IntStorage", {Unsupported, 4}},
        {"torch ShortStorage", {Unsupported, 2}}, {"torch CharStorage", {Unsupported, 1}},
        {"torch ByteStorage", {Unsupported, 1}},  {"torch BoolStorage", {Unsupported, 1}}};
    return types;
}

/// A state dictionary whose storages are named but not yet located.
class StateDictionary {
public:
    struct Pending {
        std::shared_ptr<Storage> storage = std::make_shared<Storage>();
        std::uint64_t elementSize = 0;
    };

    StateDictionary(PickleReader& reader, const fs::path& path) : reader_(reader), file_{.path = path} {
        const auto& items = reader.expect(&reader.next(), Kind::Dictionary).items;
        for (std::size_t i = 0; i < items.size(); i += 2)
            if (items[i + 1]->kind == Kind::Call) addTensor(nameOf(items[i]), items[i + 1]);
    }

    std::map<std::string, Pending> storages;

    TensorFile finish() {
        for (const auto& [key, pending] : storages)
            if (!pending.storage->read)
                throw FileError(file_.path, "is damaged: the data of storage {} is missing", key);
        return std::move(file_);
    }

private:
    const std::string& nameOf(const Pickled* object) const {
        if (object->text.size() > maxNameBytes) throw FileError(file_.path, "is damaged: a name is too long");
        return reader_.expect(object, Kind::String).text;
    }

    std::vector<Index> integers(const Pickled* tuple) const {
        if (tuple->items.size() > maxDimensions)
            throw FileError(file_.path, "has a tensor of too many dimensions");
        std::vector<Index> values;
        for (const Pickled* item : reader_.expect(tuple, Kind::Tuple).items)
            values.push_back(reader_.expect(item, Kind::Integer).integer);
        return values;
    }

    void addTensor(const std::string& name, const Pickled* call) {
        if (call->text.ends_with("_rebuild_parameter")) call = reader_.expect(call, Kind::Call, 1).items[0];
        const auto& arguments = reader_.expect(call, Kind::Call, 4).items;
        const auto& reference =
            reader_.expect(reader_.expect(arguments[0], Kind::Persistent).items[0], Kind::Tuple, 5).items;
        const auto type = storageTypes().find(reader_.expect(reference[1], Kind::Global).text);
        if (type == storageTypes().end() || (reference.size() > 5 && reference[5]->kind != Kind::Other))
            throw FileError(file_.path, "tensor {} has a kind of storage that Dragoman does not read", name);
        Pending& pending = storages[nameOf(reference[2])];
        pending.elementSize = type->second.size;
        file_.tensors[name] = {name,
                               pending.storage,
                               type->second.element,
                               reader_.expect(arguments[1], Kind::Integer).integer,
                               integers(arguments[2]),
                               integers(arguments[3])};
    }

    PickleReader& reader_;
    TensorFile file_;
};

[[noreturn]] void refuseBigEndian(const fs::path& path) {
    throw FileError(path, "was saved on a big-endian machine");
}

TensorFile readZipForm(const fs::path& path) {
    const auto entries = readZipEntries(path);
    const auto pickle =
        std::ranges::find_if(entries, [](const auto& each) { return each.first.ends_with("/data.pkl"); });
    if (pickle == entries.end())
        throw FileError(path, "is a zip file, but not PyTorch weights: it has no data.pkl");
    const std::string folder = pickle->first.substr(0, pickle->first.rfind('/') + 1);
    if (const auto order = entries.find(folder + "byteorder");
        order != entries.end() && order->second.start(3) == "big")
        refuseBigEndian(path);

    PickleReader reader(pickle->second.start(maxPickleBytes), path);
    StateDictionary dictionary(reader, path);
    const std::string dataFolder = folder + "data/";
    for (auto& [key, pending] : dictionary.storages)
        if (const auto entry = entries.find(dataFolder + key); entry != entries.end())
            *pending.storage = entry->second;
    return dictionary.finish();
}

TensorFile readLegacyForm(const std::shared_ptr<const File>& file) {
    const fs::path& path = file->path();
    PickleReader reader(storageIn(file, 0, file->size()).start(maxPickleBytes), path);
    reader.next();  // the magic number
    reader.next();  // the version
    const auto& system = reader.expect(&reader.next(), Kind::Dictionary).items;
    for (std::size_t i = 0; i < system.size(); i += 2)
        if (system[i]->text == "little_endian" && system[i + 1]->integer == 0) refuseBigEndian(path);
    StateDictionary dictionary(reader, path);
    const auto& keys = reader.expect(&reader.next(), Kind::List).items;

    std::uint64_t offset = reader.position();
    for (const Pickled* key : keys) {
        const auto found = dictionary.storages.find(key->text);
        if (found == dictionary.storages.end())
            throw FileError(path, "is damaged: it lists data that no tensor uses");
        const auto& [storage, elementSize] = found->second;
        const std::uint64_t count = readCount(*file, offset);
        offset += 8;
        if (count > (file->size() - offset) / elementSize) throw FileError(path, "is truncated");
        *storage = storageIn(file, offset, count * elementSize);
        offset += storage->size;
    }
    return dictionary.finish();
}

}  // namespace

TensorFile readTorchFile(const fs::path& path) {
    const auto file = std::make_shared<const File>(path);
    const std::string start = storageIn(file, 0, file->size()).start(32);
    if (start.starts_with(zipMagic)) return readZipForm(path);
    if (start.find(legacyMagic) != std::string::npos) return readLegacyForm(file);
    throw FileError(path, "is not a PyTorch weights file");
}

}  // namespace dragoman
