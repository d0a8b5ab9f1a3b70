#include "engine/model/model_pool.h"

#include "platform/memory.h"

namespace dragoman {
namespace {

// A direction costs little beside the weights, but a model can have tens of thousands.
constexpr std::size_t maxDirections = 8;

/// The threads matter only while a model is prepared.
bool asksTheSame(ModelRequest a, const ModelRequest& b) {
    a.threads = b.threads;
    return a == b;
}

std::uint64_t orUsual(std::uint64_t budget) {
    static const std::uint64_t usual = usableMemory() / 2;
    return budget > 0 ? budget : usual;
}

}  // namespace

void ModelPool::setBudget(std::uint64_t bytes) {
    const std::lock_guard lock(mutex_);
    budget_ = bytes;
}

std::uint64_t ModelPool::budget() const {
    const std::lock_guard lock(mutex_);
    return orUsual(budget_);
}

bool ModelPool::trim() {
    const std::lock_guard lock(mutex_);
    return entries_.size() > 1 && makeRoom(0, lastNeeded_);
}

ModelPool::Entry* ModelPool::touch(const ModelRequest& request) {
    const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
        return entry.folder == request.folder && entry.prepared->weights().precision == request.precision;
    });
    if (found == entries_.end()) return nullptr;
    found->lastUse = Clock::now();
    entries_.splice(entries_.begin(), entries_, found);
    return &*found;
}

std::shared_ptr<const Model> ModelPool::lookUp(const ModelRequest& request) {
    Entry* entry = touch(request);
    if (entry == nullptr) return nullptr;
    for (const auto& [asked, model] : entry->directions) {
        if (!asksTheSame(asked, request)) continue;
        entry->devices = {};
        entry->devices.add(model->devicePlan().cards(), model->devicePlan().precision());
        return model;
    }
    return nullptr;
}

bool ModelPool::makeRoom(std::uint64_t bytes, const std::vector<ModelRequest>& needed) {
    for (const Entry& entry : entries_) bytes += entry.prepared->bytes();
    const std::uint64_t maxBytes = orUsual(budget_);
    const std::size_t before = entries_.size();
    for (auto entry = entries_.end(); entry != entries_.begin() && bytes > maxBytes;) {
        // To let go of a model that somebody holds would free nothing.
        const bool isInUse = std::ranges::any_of(
            (--entry)->directions, [](const auto& each) { return each.second.use_count() > 1; });
        if (isInUse || std::ranges::count(needed, entry->folder, &ModelRequest::folder) > 0) continue;
        bytes -= entry->prepared->bytes();
        entry = entries_.erase(entry);
    }
    return entries_.size() < before;
}

std::shared_ptr<void> ModelPool::takeTurn(const fs::path& folder, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    if (!loadEnded_.wait(lock, stop, [&] { return loading_.insert(folder).second; })) throw Cancelled();
    return {nullptr, [this, folder](void*) {
                const std::lock_guard later(mutex_);
                loading_.erase(folder);
                loadEnded_.notify_all();
            }};
}

std::shared_ptr<const PreparedModel> ModelPool::prepare(const ModelRequest& request,
                                                        const std::vector<ModelRequest>& needed,
                                                        const Progress& progress) {
    std::unique_lock lock(mutex_);
    lastNeeded_ = needed;
    const Entry* entry = touch(request);
    auto known = entry ? entry->prepared : nullptr;
    lock.unlock();
    // Another program may have replaced the model.
    if (known && known->isCurrent()) return known;
    unload(request.folder);

    auto prepared = PreparedModel::open(request, progress, [&](const ModelSpec& spec) {
        const std::lock_guard later(mutex_);
        makeRoom(memoryFor(spec, request.precision), needed);
    });
    lock.lock();
    entries_.push_front({{request.folder, prepared, Clock::now()}});
    makeRoom(0, needed);
    return prepared;
}

std::shared_ptr<const PreparedModel> ModelPool::preload(const ModelRequest& request,
                                                        const Progress& progress) {
    const auto turn = takeTurn(request.folder, progress.stop);
    return prepare(request, {request}, progress);
}

ModelPool::Models ModelPool::acquire(const std::vector<ModelRequest>& requests, const Progress& progress) {
    Models models;
    for (const ModelRequest& request : requests) {
        const auto turn = takeTurn(request.folder, progress.stop);
        const auto prepared = prepare(request, requests, progress);
        std::unique_lock lock(mutex_);
        if (models.emplace_back(lookUp(request))) continue;
        lock.unlock();
        models.back() = std::make_shared<Model>(prepared, request, progress);
        returnFreedMemory();  // of reading the tokenizers
        lock.lock();
        if (Entry* entry = touch(request); entry && entry->prepared == prepared) {
            entry->directions.emplace_front(request, models.back());
            if (entry->directions.size() > maxDirections) entry->directions.pop_back();
            lookUp(request);  // which notes its devices
        }
    }
    return models;
}

ModelPool::Models ModelPool::find(const std::vector<ModelRequest>& requests) {
    const std::lock_guard lock(mutex_);
    Models models;
    for (const ModelRequest& request : requests)
        if (const auto& model = models.emplace_back(lookUp(request));
            !model || !model->prepared().isCurrent())
            return {};
    lastNeeded_ = requests;
    return models;
}

void ModelPool::unload(const fs::path& folder) {
    const std::lock_guard lock(mutex_);
    entries_.remove_if([&](const Entry& entry) { return entry.folder == folder; });
}

void ModelPool::noteOnCpu(const fs::path& folder) {
    const std::lock_guard lock(mutex_);
    for (Entry& entry : entries_)
        if (entry.folder == folder) entry.devices = {.hasCpu = true};
}

std::vector<ModelPool::Loaded> ModelPool::loaded() const {
    const std::lock_guard lock(mutex_);
    return {entries_.begin(), entries_.end()};
}

bool ModelPool::isLoading(const fs::path& folder) const {
    const std::lock_guard lock(mutex_);
    return loading_.contains(folder);
}

}  // namespace dragoman
