#include "engine/service/model_pool.h"

#include "engine/support/memory.h"

namespace dragoman {
namespace {

// A direction costs little beside the weights, but a model can have tens of thousands.
constexpr std::size_t mostDirections = 8;

/// The threads matter only while a model is prepared.
bool asksTheSame(ModelRequest a, const ModelRequest& b) {
    a.threads = b.threads;
    return a == b;
}

std::uint64_t orUsual(std::uint64_t budget) {
    return budget > 0 ? budget : usableMemory() / 2;
}

}  // namespace

void ModelPool::setBudget(std::uint64_t bytes) {
    const std::lock_guard lock(mutex_);
    budget_ = bytes;
    makeRoom(0, entries_.empty() ? std::vector<ModelRequest>()
                                 : std::vector<ModelRequest>{{entries_.front().folder}});
}

std::uint64_t ModelPool::budget() const {
    const std::lock_guard lock(mutex_);
    return orUsual(budget_);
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
    if (const Entry* entry = touch(request))
        for (const auto& [asked, model] : entry->directions)
            if (asksTheSame(asked, request)) return model;
    return nullptr;
}

void ModelPool::makeRoom(std::uint64_t bytes, const std::vector<ModelRequest>& needed) {
    for (const Entry& entry : entries_) bytes += entry.prepared->bytes();
    const std::uint64_t mostBytes = orUsual(budget_);
    for (auto entry = entries_.end(); entry != entries_.begin() && bytes > mostBytes;) {
        if (std::ranges::count(needed, (--entry)->folder, &ModelRequest::folder) > 0) continue;
        bytes -= entry->prepared->bytes();
        entry = entries_.erase(entry);
    }
}

std::shared_ptr<const PreparedModel> ModelPool::prepare(const ModelRequest& request,
                                                        const std::vector<ModelRequest>& needed,
                                                        const Progress& progress) {
    std::unique_lock lock(mutex_);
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
    if (const Entry* other = touch(request)) return other->prepared;
    entries_.push_front({request.folder, prepared, {}, Clock::now()});
    makeRoom(0, needed);
    return prepared;
}

std::shared_ptr<const PreparedModel> ModelPool::preload(const ModelRequest& request,
                                                        const Progress& progress) {
    return prepare(request, {request}, progress);
}

ModelChain ModelPool::acquire(const std::vector<ModelRequest>& requests, const Progress& progress) {
    ModelChain chain;
    for (const ModelRequest& request : requests) {
        const auto prepared = prepare(request, requests, progress);
        std::unique_lock lock(mutex_);
        std::shared_ptr<const Model>& model = (chain ? chain.onward : chain.first) = lookUp(request);
        if (model) continue;
        lock.unlock();
        model = std::make_shared<Model>(prepared, request, progress);
        lock.lock();
        if (Entry* entry = touch(request); entry && entry->prepared == prepared) {
            entry->directions.emplace_front(request, model);
            if (entry->directions.size() > mostDirections) entry->directions.pop_back();
        }
    }
    return chain;
}

ModelChain ModelPool::find(const std::vector<ModelRequest>& requests) {
    const std::lock_guard lock(mutex_);
    ModelChain chain;
    for (const ModelRequest& request : requests) {
        auto model = lookUp(request);
        if (!model || !model->prepared().isCurrent()) return {};
        (chain ? chain.onward : chain.first) = std::move(model);
    }
    return chain;
}

void ModelPool::unload(const fs::path& folder) {
    const std::lock_guard lock(mutex_);
    entries_.remove_if([&](const Entry& entry) { return entry.folder == folder; });
}

void ModelPool::unloadIdleSince(Clock::time_point time, const std::vector<fs::path>& spared) {
    const std::lock_guard lock(mutex_);
    entries_.remove_if([&](const Entry& entry) {
        return entry.lastUse < time && std::ranges::count(spared, entry.folder) == 0;
    });
}

std::vector<ModelPool::Resident> ModelPool::residents() const {
    const std::lock_guard lock(mutex_);
    std::vector<Resident> all;
    for (const Entry& entry : entries_) all.push_back({entry.folder, entry.prepared->bytes()});
    return all;
}

}  // namespace dragoman
