#include "engine/search/batch.h"

#include <ranges>

#include "kernels/search/record.h"

namespace dragoman {
namespace {

// Waiting until a full batch has emptied by this part lets the encoder fill the places in one pass.
constexpr Index refillDivisor = 5;
constexpr Index maxSmallEncoderWeights = 8 << 20;

BatchLimits limitsFor(BatchLimits limits, const ModelSpec& spec) {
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
      maxUsualSlots_(limits_.cacheBytes / Network::slotBytes(memory.network().weights())) {
    memory.reset();
    memory.network().watch(options.watchedHeads);
}

Batch::~Batch() {
    for (; !sentences_.empty(); sentences_.pop_back()) {
        queue_.finish(sentences_.back().search);
        queue_.add(std::move(sentences_.back().search), true);
    }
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
    takeSteps();
    if (sentences_.front().search.onState) reportStates();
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

bool Batch::hasRoomFor(const ResourceUsage& usage) const {
    ResourceUsage after = usage_;
    after.add(usage);
    return after.rows + after.prefillRows <= memory_.capacity().rows &&
           after.slots <= memory_.capacity().slots &&
           (isEmpty() || (after.sourceTokens <= limits_.sourceTokens && after.usualSlots <= maxUsualSlots_));
}

void Batch::admit(Index maxSentences) {
    refillAt_.reset();
    const Index waiting = queue_.demand().waiting;
    if (waiting == 0) return;
    std::vector<Gap> free = gaps();
    auto gap = free.end();
    Index rows = 0;
    const auto fits = [&](const ResourceUsage& usage) {
        gap = std::ranges::find_if(free, [&](const Gap& each) { return each.size >= usage.recordUnits; });
        return gap != free.end() && usage_.sentences < maxSentences && hasRoomFor(usage) &&
               rows < limits_.encoderRows * 5 / 4 && rows + usage.sourceTokens <= memory_.capacity().rows;
    };
    std::vector<int> opened;
    while (std::optional<Search> next = queue_.takeIf(fits)) {
        Sentence& sentence = sentences_.emplace_back(Sentence{std::move(*next), gap->start});
        const ResourceUsage& usage = sentence.search.usage;
        sentence.size = format_.write(sentence.search, rows, units_);
        memory_.put(units_, sentence.start);
        memory_.network().expectShortlistOf(reinterpret_cast<SearchRecord*>(units_.data())->shortlist.count);
        opened.push_back(static_cast<int>(sentence.start));
        *gap = {gap->start + sentence.size, gap->size - sentence.size};
        usage_.add(usage);
        freshPrefillRows_ += usage.prefillRows;
        rows += usage.sourceTokens;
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

void Batch::takeSteps() {
    const int beam = std::ranges::max(
        sentences_ | std::views::transform([](const Sentence& each) { return each.search.beam; }));
    // Only one of a row's extensions can be an end.
    const int best = beam == 1 ? 1 : beam + 1;
    for (int i = 0, steps = sentences_.front().search.onState ? 1 : limits_.stepsPerSync; i < steps; ++i) {
        const Index rows = memory_.roundedRows(usage_.rows + std::exchange(freshPrefillRows_, 0));
        if (!std::exchange(isListed_, true)) {
            starts_.assign(rows, -1);
            std::ranges::transform(sentences_, starts_.begin(),
                                   [](const Sentence& each) { return static_cast<int>(each.start); });
            memory_.list(starts_);
        }
        memory_.step(rows, best, options_.lowRank);
    }
    statuses_.resize(sentences_.size());
    memory_.downloadStatuses(statuses_);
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
