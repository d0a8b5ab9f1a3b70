#include "engine/checkpoints/containers/torch_file.h"

#include <algorithm>

#include "engine/checkpoints/containers/byte_reader.h"
#include "engine/checkpoints/containers/zip_archive.h"
#include "engine/text/replacing.h"

namespace dragoman {
namespace {

using Kind = Pickled::Kind;
using namespace std::string_view_literals;

constexpr auto zipMagic = "PK\x03\x04"sv;
constexpr auto legacyMagic = "\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19"sv;

struct StorageType {
    ElementType element;
    std::uint64_t size;
};

const std::map<std::string, StorageType>& storageTypes() {
    using enum ElementType;
    static const std::map<std::string, StorageType> types{{"torch FloatStorage", {Float32, 4}},
                                                          {"torch HalfStorage", {Float16, 2}},
                                                          {"torch BFloat16Storage", {BFloat16, 2}},
                                                          {"torch DoubleStorage", {Unsupported, 8}},
                                                          {"torch LongStorage", {Unsupported, 8}},
                                                          {"torch IntStorage", {Unsupported, 4}},
                                                          {"torch ShortStorage", {Unsupported, 2}},
                                                          {"torch CharStorage", {Unsupported, 1}},
                                                          {"torch ByteStorage", {Unsupported, 1}},
                                                          {"torch BoolStorage", {Unsupported, 1}},
                                                          {"torch.storage UntypedStorage", {Unsupported, 1}}};
    return types;
}

[[noreturn]] void refuseBigEndian(const std::filesystem::path& path) {
    throw FileError(path, "was saved on a big-endian machine");
}

template <class Number>
std::string littleEndian(Number value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace

bool TorchFile::recognizes(const Storage& whole) {
    const std::string start = whole.start(32);
    return start.starts_with(zipMagic) || contains(start, legacyMagic);
}

TorchFile::TorchFile(const Storage& whole) : path_(whole.file) {
    if (!recognizes(whole)) throw FileError(path_, "is not a PyTorch weights file");
    whole.start(zipMagic.size()) == zipMagic ? readZipForm(whole) : readLegacyForm(whole);
}

void TorchFile::readRoot(const Storage& bytes) {
    const std::uint64_t start = reader_->position();
    root_ = &reader_->next();
    pickle_ = bytes.part(start, reader_->position() - start);
    for (const Pickled& object : reader_->objects()) {
        if (object.kind != Kind::Persistent) continue;
        const auto& reference = referenceIn(&object);
        const auto type = storageTypes().find(reference[1]->text);
        data_[nameOf(reference[2])].elementSize = type == storageTypes().end() ? 0 : type->second.size;
    }
}

void TorchFile::readZipForm(const Storage& whole) {
    const auto entries = readZipEntries(whole);
    const auto pickle =
        std::ranges::find_if(entries, [](const auto& each) { return each.first.ends_with("/data.pkl"); });
    if (pickle == entries.end())
        throw FileError(path_, "is a zip file, but not PyTorch weights: it has no data.pkl");
    const std::string folder = pickle->first.substr(0, pickle->first.rfind('/') + 1);
    if (const auto order = entries.find(folder + "byteorder");
        order != entries.end() && order->second.start(3) == "big")
        refuseBigEndian(path_);
    reader_.emplace(pickle->second);
    readRoot(pickle->second);
    const std::string dataFolder = folder + "data/";
    for (auto& [key, data] : data_)
        if (const auto entry = entries.find(dataFolder + key); entry != entries.end())
            *data.storage = entry->second;
}

void TorchFile::readLegacyForm(const Storage& whole) {
    PickleReader& reader = reader_.emplace(whole);
    reader.next();  // the magic number
    reader.next();  // the version
    if (const Pickled& order = reader.next()["little_endian"]; order && order.integer == 0)
        refuseBigEndian(path_);
    readRoot(whole);
    const auto& keys = reader.expect(&reader.next(), Kind::List).items;
    ByteReader rest(whole);
    rest.skip(reader.position());
    for (const Pickled* key : keys) {
        const auto found = data_.find(nameOf(key));
        if (found == data_.end() || found->second.elementSize == 0)
            throw FileError(path_, "is damaged: it lists data that no tensor uses");
        const auto count = rest.number<std::uint64_t>();
        if (count > rest.left() / found->second.elementSize) throw FileError(path_, "is truncated");
        *found->second.storage = rest.skip(count * found->second.elementSize);
    }
}

const std::vector<const Pickled*>& TorchFile::referenceIn(const Pickled* persistent) const {
    return reader_->expect(reader_->expect(persistent, Kind::Persistent).items[0], Kind::Tuple, 3).items;
}

const std::string& TorchFile::nameOf(const Pickled* object) const {
    if (object->text.size() > maxNameBytes) throw FileError(path_, "is damaged: a name is too long");
    return object->text;
}

std::vector<Index> TorchFile::integers(const Pickled* tuple) const {
    if (tuple->items.size() > maxDimensions) throw FileError(path_, "has a tensor of too many dimensions");
    std::vector<Index> values;
    for (const Pickled* item : reader_->expect(tuple, Kind::Tuple).items)
        values.push_back(reader_->expect(item, Kind::Integer).integer);
    return values;
}

StoredTensor TorchFile::tensorOf(const std::string& name, const Pickled* call) {
    if (call->text == "torch._utils _rebuild_parameter")
        call = reader_->expect(call, Kind::Object, 1).items[0];
    if (call->kind == Kind::Object && !call->text.starts_with("torch._utils _rebuild_tensor"))
        reader_->fail(fmt::format("it asks for {}, and Dragoman reads only plain weights",
                                  printable(replaced(call->text, " ", "."))));
    const auto& arguments = reader_->expect(call, Kind::Object, 4).items;
    const auto& reference = referenceIn(arguments[0]);
    const auto type = storageTypes().find(reference[1]->text);
    if (type == storageTypes().end() || (reference.size() > 5 && *reference[5]))
        throw FileError(path_, "tensor {} has a kind of storage that Dragoman does not read",
                        printable(name));
    Data& data = data_.at(nameOf(reference[2]));
    if (!data.storage->read || data.elementSize == 0)
        throw FileError(path_, "is damaged: the data of tensor {} is missing", printable(name));
    data.isUsed = true;
    return {name,
            data.storage,
            type->second.element,
            reader_->expect(arguments[1], Kind::Integer).integer,
            integers(arguments[2]),
            integers(arguments[3])};
}

TensorFile TorchFile::tensorsIn(const Pickled& dictionary, const std::string& prefix) {
    constexpr std::size_t maxTensors = 100'000;
    if (dictionary.kind == Kind::Object) tensorOf({}, &dictionary);
    TensorFile file{.path = path_};
    const auto& items = reader_->expect(&dictionary, Kind::Dictionary).items;
    if (items.size() > 2 * maxTensors) reader_->fail("it has too many tensors");
    for (std::size_t i = 0; i < items.size(); i += 2)
        if (const std::string name = prefix + nameOf(items[i]); items[i + 1]->kind == Kind::Object)
            file.tensors[name] = tensorOf(name, items[i + 1]);
    return file;
}

/// In the legacy form, which is only pickles and data one after another.
std::vector<Storage> TorchFile::withoutOtherData() const {
    std::string keys = "](";
    std::vector<Storage> parts{
        Storage::holding(path_, "\x80\x02" + std::string(legacyMagic) + ".M\xE9\x03.}."), pickle_, {}};
    for (const auto& [key, data] : data_) {
        if (!data.isUsed) continue;
        keys += "X" + littleEndian(static_cast<std::uint32_t>(key.size())) + key;
        const std::uint64_t count = data.storage->size / data.elementSize;
        parts.push_back(Storage::holding(path_, littleEndian(count)));
        parts.push_back(data.storage->part(0, count * data.elementSize));
    }
    parts[2] = Storage::holding(path_, keys + "e.");
    return parts;
}

TensorFile readTorchFile(const std::filesystem::path& path) {
    TorchFile file(Storage::ofFile(path));
    return file.tensorsIn(file.root());
}

}  // namespace dragoman
