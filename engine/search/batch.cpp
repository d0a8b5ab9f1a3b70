#include "engine/search/batch.h"

#include <ranges>

namespace dragoman {
namespace {

// Waiting until a full batch has emptied by this part lets the encoder fill the places in one pass.
constexpr Index refillDivisor = 5;
constexpr Index maxSmallEncoderWeights = 8 << 20;
// The margin of slots starts so, and grows so each time that it proves too small.
constexpr double slotMarginFactor = 1.25;
// Up to here a padded step has room for all that its searches could want.
constexpr Index maxUntrimmedRows = 64;

BatchLimits limitsFor(BatchLimits limits, const ModelSpec& spec) {
    if (spec.isDecoderOnly) {
        // Much of each source is the instruction, which is there only once.
        limits.sourceTokens *= 4;
        return limits;
    }
    const StackSpec& encoder = spec.encoder;
    if (Index{encoder.layers} * spec.width *
            (4 * encoder.attentionWidth() + 2 * Index{encoder.feedForward}) <=
        maxSmallEncoderWeights)
        limits.encoderRows = std::min(limits.encoderRows, limits.smallEncoderRows);
    return limits;
}

}  // namespace

Batch::Batch(SearchMemory& memory, SearchQueue& queue, const SearchOptions& options)
    : memory_(memory),
      queue_(queue),
      options_(options),
      format_(memory.network().spec(), options),
      limits_(limitsFor(memory.backend().batchLimits(), memory.network().spec())),
      maxUsualSlots_(limits_.cacheBytes / Network::slotBytes(memory.network().weights())),
      slotMargin_(slotMarginFactor) {
    memory.reset();
    memory.network().watch(options.watchedHeads);
}

Batch::~Batch() {
    while (!isEmpty()) requeueNewest();
}

bool Batch::isCancelled() const {
    return !isEmpty() && std::ranges::all_of(sentences_, [](const Sentence& each) {
        return each.search.stop.stop_requested();
    });
}

std::vector<FinishedSearch> Batch::advance(Index maxSentences) {
    memory_.network().clock().start();
    if (encoderRows_ == 0 && maxSentences > 0 &&
        usage_.sourceTokens <= refillAt_.value_or(usage_.sourceTokens))
        admit(maxSentences);
    if (encoderRows_ > 0) {
        if (memory_.encode(encoderRows_, encoderLayer_++)) encoderRows_ = encoderLayer_ = 0;
        return {};
    }
    if (isEmpty()) return {};
    preempt();
    takeSteps();
    if (sentences_.front().search.onState) reportStates();
    reportTokens();
    return collectFinished();
}

std::vector<Batch::Gap> Batch::gaps() const {
    std::vector<Gap> taken{{.start = memory_.capacity().recordUnits}};
    for (const Sentence& sentence : sentences_) taken.push_back({sentence.start, sentence.size});
    std::ranges::sort(taken, {}, &Gap::start);
    std::vector<Gap> found;
    Index end = 0;
    for (const Gap& record : taken) {
        if (record.start > end) found.push_back({end, record.start - end});
        end = record.start + record.size;
    }
    return found;
}

Index Batch::slotsAtNextSync(const ResourceUsage& usage, Index held) const {
    return std::min(usage.slots, std::max(held, usage.sourceTokens + usage.prefillRows) +
                                     usage.rows * limits_.stepsPerSync);
}

Index Batch::slotsPromisedTo(const ResourceUsage& usage, Index held) const {
    if (!limits_.overcommitsSlots) return usage.slots;
    const double usual = std::min<double>(usage.usualSlots * slotMargin_, usage.slots);
    return std::max(static_cast<Index>(usual), slotsAtNextSync(usage, held));
}

bool Batch::hasRoomFor(const ResourceUsage& usage, Index promisedSlots) const {
    ResourceUsage after = usage_;
    after.add(usage);
    return after.rows + after.prefillRows <= memory_.capacity().rows &&
           std::max(usage.slots, promisedSlots + slotsPromisedTo(usage, 0)) <= memory_.capacity().slots &&
           (isEmpty() || (after.sourceTokens <= limits_.sourceTokens && after.usualSlots <= maxUsualSlots_));
}

void Batch::admit(Index maxSentences) {
    refillAt_.reset();
    const Index waiting = queue_.demand().waiting;
    if (waiting == 0) return;
    std::vector<Gap> free = gaps();
    auto gap = free.end();
    Index rows = 0;
    Index promisedSlots = 0;
    for (const Sentence& each : sentences_) promisedSlots += slotsPromisedTo(each.search.usage, each.slots);
    const auto fits = [&](const ResourceUsage& usage) {
        gap = std::ranges::find_if(free, [&](const Gap& each) { return each.size >= usage.recordUnits; });
        return gap != free.end() && usage_.sentences < maxSentences && hasRoomFor(usage, promisedSlots) &&
               rows < limits_.encoderRows * 5 / 4 && rows + usage.sourceTokens <= memory_.capacity().rows;
    };
    std::vector<int> opened;
    while (std::optional<Search> next = queue_.takeIf(fits)) {
        Sentence& sentence = sentences_.emplace_back(Sentence{std::move(*next), gap->start});
        const ResourceUsage& usage = sentence.search.usage;
        const SharedPrefix shared = memory_.shareInstruction(sentence.search.request, sentences_.size() == 1);
        sentence.size = format_.write(sentence.search, rows, units_, shared);
        sentence.rows = usage.rows;
        memory_.put(units_, sentence.start);
        memory_.network().expectShortlistOf(std::ssize(sentence.search.shortlist));
        opened.push_back(static_cast<int>(sentence.start));
        *gap = {gap->start + sentence.size, gap->size - sentence.size};
        usage_.add(usage);
        promisedSlots += slotsPromisedTo(usage, 0);
        freshPrefillRows_ += usage.prefillRows;
        rows += usage.sourceTokens - shared.cachedTokens;
    }
    if (opened.empty()) {
        if (waiting >= usage_.sentences / refillDivisor)
            refillAt_ =
                usage_.sourceTokens - std::min(limits_.encoderRows, usage_.sourceTokens / refillDivisor);
        return;
    }
    isListed_ = false;
    memory_.list(opened);
    memory_.open(std::ssize(opened), rows);
    encoderRows_ = rows;
}

void Batch::preempt() {
    if (usage_.slots <= memory_.capacity().slots) return;
    Index needed = 0;
    for (const Sentence& each : sentences_) needed += slotsAtNextSync(each.search.usage, each.slots);
    std::vector<int> closed;
    // The oldest always stays, since any search fits alone.
    while (needed > memory_.capacity().slots) {
        needed -= slotsAtNextSync(sentences_.back().search.usage, sentences_.back().slots);
        closed.push_back(static_cast<int>(sentences_.back().start));
        requeueNewest();
    }
    if (closed.empty()) return;
    isListed_ = false;
    slotMargin_ *= slotMarginFactor;
    memory_.close(closed);
}

void Batch::requeueNewest() {
    Search& search = sentences_.back().search;
    usage_.add(search.usage, -1);
    queue_.finish(search);
    queue_.add(std::move(search), true);
    sentences_.pop_back();
}

Index Batch::rowsForSteps() const {
    if (!limits_.padsSteps || usage_.rows <= maxUntrimmedRows) return usage_.rows;
    // A pruned beam may widen again. A search that then finds no room waits for a later step.
    Index live = 0;
    Index widest = 0;
    for (const Sentence& each : sentences_) {
        live += each.rows;
        widest = std::max(widest, each.search.usage.rows + each.search.usage.prefillRows);
    }
    return std::max(std::min(live + live / 8, usage_.rows), widest);
}

void Batch::takeSteps() {
    const int beam = std::ranges::max(
        sentences_ | std::views::transform([](const Sentence& each) { return each.search.beam; }));
    // One of a row's extensions can be an end. Where two are, the beam is narrower for a step.
    const int best = beam == 1 ? 1 : beam + 1;
    const Index usualRows = rowsForSteps();
    for (int i = 0, steps = sentences_.front().search.onState ? 1 : limits_.stepsPerSync; i < steps; ++i) {
        const Index rows = memory_.roundedRows(usualRows + std::exchange(freshPrefillRows_, 0));
        if (!std::exchange(isListed_, true) || rows > std::ssize(starts_)) {
            starts_.assign(rows, -1);
            std::ranges::transform(sentences_, starts_.begin(),
                                   [](const Sentence& each) { return static_cast<int>(each.start); });
            memory_.list(starts_);
        }
        memory_.step(rows, best, options_.lowRank);
    }
    statuses_.resize(sentences_.size());
    memory_.downloadStatuses(statuses_);
    for (std::size_t i = 0; i < sentences_.size(); ++i) {
        sentences_[i].rows = statuses_[i].rows;
        sentences_[i].slots = statuses_[i].slots;
    }
}

void Batch::reportStates() {
    const Index width = memory_.network().spec().width;
    const SearchStatus& last = std::ranges::max(statuses_, {}, &SearchStatus::firstRow);
    std::vector<float> states((last.firstRow + last.rows) * width);
    memory_.network().downloadStates(states);
    for (std::size_t i = 0; i < sentences_.size(); ++i)
        for (Index row = 0; row < statuses_[i].rows; ++row)
            sentences_[i].search.onState(
                std::span(states).subspan((statuses_[i].firstRow + row) * width, width));
}

void Batch::reportTokens() {
    for (const Sentence& sentence : sentences_) {
        if (!sentence.search.onTokens) continue;
        units_.resize(sentence.size);
        download(memory_.backend(), memory_.records().subspan(sentence.start, sentence.size), units_);
        sentence.search.onTokens(RecordFormat::tokensSoFar(units_.data()));
    }
}

std::vector<FinishedSearch> Batch::collectFinished() {
    if (std::ranges::count(statuses_, SearchState::Running, &SearchStatus::state) == std::ssize(statuses_))
        return {};
    Index size = 0;
    for (const SearchStatus& status : statuses_) size += status.usedUnits;
    units_.resize(size);
    std::vector<Download> records;
    RecordUnit* next = units_.data();
    for (std::size_t i = 0; i < sentences_.size(); next += statuses_[i++].usedUnits)
        if (statuses_[i].state == SearchState::Finished)
            records.push_back(
                {std::as_bytes(memory_.records().subspan(sentences_[i].start, statuses_[i].usedUnits)),
                 next});
    memory_.backend().download(records);

    std::vector<FinishedSearch> finished;
    std::vector<Sentence> running;
    next = units_.data();
    for (std::size_t i = 0; i < sentences_.size(); next += statuses_[i++].usedUnits) {
        if (statuses_[i].state == SearchState::Running) {
            running.push_back(std::move(sentences_[i]));
            continue;
        }
        auto& [search, results] = finished.emplace_back(FinishedSearch{std::move(sentences_[i].search)});
        if (statuses_[i].state == SearchState::Finished) results = RecordFormat::read(search, next);
        usage_.add(search.usage, -1);
        queue_.finish(search);
    }
    sentences_ = std::move(running);
    isListed_ = false;
    return finished;
}

}  // namespace dragoman
