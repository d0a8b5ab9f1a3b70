#include "engine/search/batch.h"

#include "kernels/search/record.h"

namespace dragoman {

Batch::Batch(SearchMemory& memory, const SearchRun& run)
    : memory_(memory),
      run_(run),
      format_(memory.network().spec(), run.options),
      appetite_(memory.backend().appetite()),
      sourceTokenBudget_(std::min(
          appetite_.sourceTokens,
          appetite_.cacheBytes / Network::slotBytes(memory.network().weights()) / (1 + run.options.beam))) {
    if (run.listener.onState) appetite_.stepsPerLook = 1;
    memory.reset(std::min(memory.capacity().slots, run.total.slots));
    memory.network().watch(run.options.watchedHeads);
}

void Batch::run(const std::stop_token& stop) {
    Index fullest = 0;
    memory_.network().clock().start();
    while (!stop.stop_requested()) {
        // Waiting for a few places lets the encoder fill them in one pass.
        if (load_.sourceTokens <= std::max(fullest - appetite_.encoderRows, fullest * 4 / 5) ||
            sentences_.empty()) {
            while (admit(stop)) continue;
            fullest = load_.sourceTokens;
        }
        if (sentences_.empty() || stop.stop_requested()) return;
        takeSteps();
        if (run_.listener.onState) reportStates();
        collectFinished();
    }
}

std::vector<Batch::Gap> Batch::gaps() const {
    std::vector<Sentence> inOrder = sentences_;
    std::ranges::sort(inOrder, {}, &Sentence::start);
    inOrder.push_back({.start = memory_.capacity().words});
    std::vector<Gap> found;
    Index end = 0;
    for (const Sentence& sentence : inOrder) {
        if (sentence.start > end) found.push_back({end, sentence.start - end});
        end = sentence.start + sentence.load.words;
    }
    return found;
}

bool Batch::hasRoomFor(const Load& load) const {
    if (load_.sentences == 0) return true;
    Load after = load_;
    after.add(load);
    return after.sentences <= run_.options.batch && after.sourceTokens <= sourceTokenBudget_ &&
           after.rows + after.leadRows <= memory_.capacity().rows && after.slots <= memory_.capacity().slots;
}

bool Batch::admit(const std::stop_token& stop) {
    if (run_.queue.isEmpty()) return false;
    std::vector<Gap> free = gaps();
    auto gap = free.end();
    Index rows = 0;
    Load load;
    const auto fits = [&](const SearchRequest& request) {
        load = format_.loadOf(request);
        gap = std::ranges::find_if(free, [&](const Gap& each) { return each.size >= load.words; });
        return gap != free.end() && hasRoomFor(load) && rows < appetite_.encoderRows * 5 / 4 &&
               rows + load.sourceTokens <= memory_.capacity().rows;
    };
    std::vector<int> opened;
    while (const auto index = run_.queue.takeIf(fits)) {
        load.words = format_.write(run_.queue[*index], rows, words_);
        memory_.put(words_, gap->start);
        memory_.network().expectShortlistOf(reinterpret_cast<SearchRecord*>(words_.data())->shortlist.count);
        sentences_.push_back({*index, load, gap->start});
        opened.push_back(static_cast<int>(gap->start));
        *gap = {gap->start + load.words, gap->size - load.words};
        load_.add(load);
        freshLeadRows_ += load.leadRows;
        rows += load.sourceTokens;
    }
    if (opened.empty()) return false;
    isListed_ = false;
    memory_.list(opened);
    return memory_.open(std::ssize(opened), rows, stop);
}

void Batch::takeSteps() {
    // Only one of a row's extensions can be an end.
    const int best = run_.options.beam == 1 ? 1 : run_.options.beam + 1;
    for (int i = 0; i < appetite_.stepsPerLook; ++i) {
        const Index rows = memory_.roundedRows(load_.rows + std::exchange(freshLeadRows_, 0));
        if (!std::exchange(isListed_, true)) {
            starts_.assign(rows, -1);
            std::ranges::transform(sentences_, starts_.begin(),
                                   [](const Sentence& each) { return static_cast<int>(each.start); });
            memory_.list(starts_);
        }
        memory_.step(rows, best, run_.options.screen);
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
            run_.listener.onState(sentences_[i].request,
                                  std::span(states).subspan((statuses_[i].firstRow + row) * width, width));
}

void Batch::collectFinished() {
    Index size = 0;
    for (const SearchStatus& status : statuses_) {
        if (status.state == SearchState::GotNoNumber) throw NotANumber();
        size += status.usedWords;
    }
    if (size == 0) return;

    words_.resize(size);
    std::vector<Sentence> finished;
    std::vector<Download> records;
    RecordWord* next = words_.data();
    std::size_t kept = 0;
    for (std::size_t i = 0; i < sentences_.size(); ++i) {
        if (statuses_[i].state == SearchState::Running) {
            sentences_[kept++] = sentences_[i];
            continue;
        }
        finished.push_back(sentences_[i]);
        records.push_back(
            {std::as_bytes(memory_.records().subspan(sentences_[i].start, statuses_[i].usedWords)), next});
        next += statuses_[i].usedWords;
    }
    sentences_.resize(kept);
    isListed_ = false;
    memory_.backend().download(records);
    for (std::size_t i = 0; i < finished.size(); ++i) {
        load_.add(finished[i].load, -1);
        run_.queue.finish(finished[i].request);
        run_.listener.onResult(finished[i].request, format_.read(static_cast<RecordWord*>(records[i].to)));
    }
}

}  // namespace dragoman
