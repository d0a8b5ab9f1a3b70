#include "engine/search/records.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "engine/checkpoints/shortlist.h"
#include "kernels/search/record.h"
#include "platform/error.h"

namespace dragoman {
namespace {

constexpr std::array measures{&ResourceUsage::sentences,    &ResourceUsage::hypotheses,
                              &ResourceUsage::sourceTokens, &ResourceUsage::rows,
                              &ResourceUsage::prefillRows,  &ResourceUsage::slots,
                              &ResourceUsage::usualSlots,   &ResourceUsage::recordUnits};

template <class T>
constexpr Index unitsPer = divideUp(sizeof(T), sizeof(RecordUnit));

template <class T>
RecordPart<T> append(const std::vector<T>& values, std::vector<RecordUnit>& units) {
    const RecordPart<T> part{static_cast<int>(units.size()), static_cast<int>(values.size())};
    units.resize(units.size() + values.size() * unitsPer<T>);
    if (!values.empty()) std::memcpy(&units[part.first], values.data(), values.size() * sizeof(T));
    return part;
}

/// Places the parts that start out empty, from unit `end` on, and returns where they end.
Index layOutRoom(SearchRecord& record, Index sourceTokens, Index prefix, Index watchedHeads, Index end) {
    const auto place = [&end]<class T>(RecordPart<T>& part, Index count) {
        part = {static_cast<int>(end), static_cast<int>(count)};
        end += count * unitsPer<T>;
    };
    const Index fed = Index{record.beam} * record.maxTokens;
    record.attentionWidth = static_cast<int>(watchedHeads * sourceTokens);
    place(record.sourceSlots, record.isDecoderOnly ? 0 : sourceTokens);
    place(record.slots, prefix + fed);
    place(record.paths, record.beam > 1 ? record.beam * prefix + fed : 0);
    place(record.nodes, 1 + fed + 2 * record.beam);
    place(record.attention, fed * record.attentionWidth);
    return end;
}

std::vector<DraftToken> flattened(const std::vector<Hypothesis>& drafts) {
    std::vector<DraftToken> tokens;
    for (const Hypothesis& draft : drafts)
        for (int i = 0, size = static_cast<int>(draft.tokens.size()); i < size; ++i)
            tokens.push_back({draft.tokens[i], std::exp(0.35F * draft.logProbabilities[i]), i, size - 1 - i});
    return tokens;
}

Hypothesis hypothesisEndingIn(int leaf, SearchRecord& record) {
    const std::span<const SearchNode> nodes = record[record.nodes];
    Index length = 0;
    for (int at = leaf; at != 0; at = nodes[at].parent) ++length;
    const Index width = record.attentionWidth;
    Hypothesis hypothesis{std::vector<TokenId>(length), std::vector<float>(length),
                          std::vector<float>(length * width)};
    for (int at = leaf; length-- > 0; at = nodes[at].parent) {
        hypothesis.tokens[length] = nodes[at].token;
        hypothesis.logProbabilities[length] = nodes[at].logProbability;
        std::copy_n(record[record.attention].data() + nodes[nodes[at].parent].fed * width, width,
                    hypothesis.attention.begin() + length * width);
    }
    if (!record.onlyScores && record.isEnd(hypothesis.tokens.back()))
        hypothesis.tokens.back() = record.endToken;
    return hypothesis;
}

/// Self-attention rests mostly on the instruction and on the answer so far. Without those it reads as
/// cross-attention does.
void focusOnText(const SearchRequest& request, std::span<float> attention) {
    for (; !attention.empty(); attention = attention.subspan(request.source.size())) {
        const std::span<float> row = attention.first(request.source.size());
        std::ranges::fill(row.first(request.instructionTokens), 0.0F);
        const float total = std::accumulate(row.begin(), row.end(), std::numeric_limits<float>::min());
        for (float& weight : row) weight /= total;
    }
}

void requireValid(const SearchRequest& request, const ModelSpec& spec) {
    const auto within = [](const std::vector<TokenId>& tokens, int vocabulary) {
        return std::ranges::all_of(tokens, [&](TokenId token) { return token >= 0 && token < vocabulary; });
    };
    const auto isUsable = [&](const Hypothesis& draft) {
        return within(draft.tokens, spec.decoder.vocabulary) &&
               draft.tokens.size() == draft.logProbabilities.size();
    };
    if (request.source.empty() || std::ssize(request.source) > spec.maxTokens || request.maxTokens < 1 ||
        request.maxTokens + std::ssize(request.decoderPrefix) > spec.maxTokens ||
        std::ssize(request.forced) > request.maxTokens)
        throw Error("a sentence must have from 1 to {} tokens", spec.maxTokens);
    if (!within(request.source, spec.encoder.vocabulary) ||
        !within(request.decoderPrefix, spec.decoder.vocabulary) ||
        !within(request.forced, spec.decoder.vocabulary) || !std::ranges::all_of(request.drafts, isUsable))
        throw Error("a token is outside the model's vocabulary");
    if (request.instructionTokens > std::ssize(request.source))
        throw Error("the source is shorter than its instruction");
}

Tokens joined(Tokens first, const Tokens& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

int beamOf(const Search& search) {
    return search.request.onlyScores() ? 1 : search.beam;
}

int rowsOf(const Search& search) {
    const SearchRequest& request = search.request;
    if (beamOf(search) > 1) return search.beam;
    if (request.onlyScores()) return std::min(forcedRows, request.maxTokens);
    return request.drafts.empty() && request.forced.empty() ? 1 : draftRows;
}

}  // namespace

void ResourceUsage::add(const ResourceUsage& other, int sign) {
    for (Index ResourceUsage::*each : measures) this->*each += sign * other.*each;
}

std::vector<TokenId> consideredTokens(const ModelSpec& spec, const SearchRequest& request) {
    std::vector<TokenId> tokens{spec.endToken};
    // Names and numbers are copied from the source, and are the tokens that a low-rank shortlist knows least
    // about.
    for (const TokenId token : request.source)
        if (token < spec.decoder.vocabulary) tokens.push_back(token);
    return tokens;
}

void RecordFormat::prepare(Search& search) const {
    const SearchRequest& request = search.request;
    if (search.beam < 1 || search.beam > maxBeamSize)
        throw Error("the beam must be from 1 to {} wide", maxBeamSize);
    requireValid(request, spec_);
    if (options_.shortlist)
        search.shortlist = options_.shortlist->candidatesFor(
            request.source, joined(joined(request.forced, request.decoderPrefix), {spec_.endToken}));
    const Index source = std::ssize(request.source);
    const Index prefix = std::ssize(request.decoderPrefix) + (spec_.isDecoderOnly ? source - 1 : 0);
    Index given = unitsPer<SearchRecord> + source + (1 + prefix) + std::ssize(request.forced) +
                  std::ssize(spec_.bannedTokens) + std::ssize(spec_.otherEndTokens) + 1 + (1 + source) +
                  std::ssize(search.shortlist);
    for (const Hypothesis& draft : request.drafts) given += std::ssize(draft.tokens) * unitsPer<DraftToken>;
    SearchRecord record{
        .beam = beamOf(search), .maxTokens = request.maxTokens, .isDecoderOnly = spec_.isDecoderOnly};
    const Index units = layOutRoom(record, source, prefix, std::ssize(options_.watchedHeads), given);
    if (units > std::numeric_limits<int>::max())
        throw Error("a sentence is too long for the attention of {} heads to be kept",
                    options_.watchedHeads.size());
    const Index own = source - (spec_.isDecoderOnly ? request.instructionTokens : 0);
    const Index usualLength = std::max({own, Index{request.minTokens}, std::ssize(request.forced)});
    search.usage = {1,
                    record.beam,
                    spec_.isDecoderOnly ? prefix : source,
                    rowsOf(search),
                    spec_.isDecoderOnly ? 0 : prefix,
                    record.sourceSlots.count + record.slots.count,
                    own + record.beam * usualLength,
                    units};
}

Index RecordFormat::write(const Search& search, Index firstEncoderRow, std::vector<RecordUnit>& units,
                          SharedPrefix shared) const {
    const SearchRequest& request = search.request;
    SearchRecord record{.beam = beamOf(search),
                        .minTokens = request.minTokens,
                        .maxTokens = request.maxTokens,
                        .maxRows = rowsOf(search),
                        .endToken = spec_.endToken,
                        .onlyScores = request.onlyScores(),
                        .shrinksBeam = spec_.shrinksBeam,
                        // Someone who wants several results wants those that are behind.
                        .prunes = options_.prune && search.results == 1,
                        .hasCausalEncoder = spec_.hasCausalEncoder,
                        .isDecoderOnly = spec_.isDecoderOnly,
                        .sharedSlots = shared.slots,
                        .cachedTokens = shared.cachedTokens,
                        .endTokens = 1 + static_cast<int>(spec_.otherEndTokens.size()),
                        .status = {.firstRow = static_cast<int>(firstEncoderRow)}};
    units.resize(unitsPer<SearchRecord>);
    record.source = append(request.source, units);
    record.prefill =
        append(joined(spec_.isDecoderOnly ? request.source : Tokens{spec_.startToken}, request.decoderPrefix),
               units);
    record.forced = append(request.forced, units);
    record.banned = append(joined(joined(spec_.bannedTokens, spec_.otherEndTokens), {spec_.endToken}), units);
    record.considered = append(consideredTokens(spec_, request), units);
    record.drafts = append(flattened(request.drafts), units);
    record.shortlist = append(search.shortlist, units);
    const Index size = layOutRoom(record, record.source.count, record.prefixLength(),
                                  std::ssize(options_.watchedHeads), std::ssize(units));
    std::memcpy(units.data(), &record, sizeof record);
    return size;
}

Tokens RecordFormat::tokensSoFar(RecordUnit* units) {
    SearchRecord& record = *reinterpret_cast<SearchRecord*>(units);
    Tokens tokens(record.length);
    std::ranges::transform(record[record.nodes].subspan(1, record.length), tokens.begin(),
                           &SearchNode::token);
    return tokens;
}

std::vector<Hypothesis> RecordFormat::read(const Search& search, RecordUnit* units) {
    SearchRecord& record = *reinterpret_cast<SearchRecord*>(units);
    std::vector<Hypothesis> hypotheses;
    for (const int leaf : std::span(record.finished).first(record.finishedCount))
        hypotheses.push_back(hypothesisEndingIn(leaf, record));
    if (record.isDecoderOnly)
        for (Hypothesis& each : hypotheses) focusOnText(search.request, each.attention);
    // By mean log-probability. Other engines count the decoder prefix as tokens that cost nothing.
    std::ranges::stable_sort(hypotheses, std::greater(), [&](const Hypothesis& each) {
        return each.total() / static_cast<double>(each.tokens.size() + search.request.decoderPrefix.size());
    });
    hypotheses.resize(std::min<std::size_t>(hypotheses.size(), search.results));
    return hypotheses;
}

}  // namespace dragoman
