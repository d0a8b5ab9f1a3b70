#pragma once

#include <array>

#include "kernels/search/search_op.h"

// The search is written once, and compiled for each kind of device.
#ifdef __CUDACC__
#define DRAGOMAN_ANY_DEVICE __host__ __device__
#else
#define DRAGOMAN_ANY_DEVICE
#endif

namespace dragoman {

/// An array that follows a record's header.
template <class T>
struct RecordPart {
    int first = 0;  // in units from the header's start
    int count = 0;
};

/// Hypotheses are paths in a tree whose nodes own cache slots, so reordering them copies nothing.
struct SearchNode {
    int parent = -1;
    TokenId token = noToken;
    float logProbability = 0;
    float sum = 0;
    int fed = 0;  // how many were fed before it, which gives its slot and its row of attention weights
};

struct DraftToken {
    TokenId token = noToken;
    float trust = 0;  // up to 1, where the model was sure of it
    // The tokens of its draft on either side.
    int before = 0;
    int after = 0;
};

/// One search from request to result, in one block of plain units. The host writes its start, the backend
/// works on it in place, and the host reads it back when it is over.
struct SearchRecord {
    // The request.
    int beam = 1;
    int minTokens = 0;
    int maxTokens = 0;
    int maxRows = 1;         // of a step, not counting prefill rows
    int attentionWidth = 0;  // the weights that are kept of each row
    TokenId endToken = 0;
    bool onlyScores = false;
    bool shrinksBeam = false;
    bool prunes = false;
    bool hasCausalEncoder = false;
    /// Then `prefill` starts with the source, and is fed in the encoder's pass.
    bool isDecoderOnly = false;
    int sharedSlots = 0;   // so many of its first tokens have the slots from 0 on, which it does not own
    int cachedTokens = 0;  // so many of those have been fed already
    int endTokens = 1;     // the last of `banned`
    RecordPart<TokenId> source;
    RecordPart<TokenId> prefill;  // the start token and the decoder prefix
    RecordPart<TokenId> forced;
    RecordPart<TokenId> banned;  // and then the end tokens
    RecordPart<TokenId> considered;
    RecordPart<TokenId> shortlist;
    RecordPart<DraftToken> drafts;

    // Room to work in.
    RecordPart<KvSlot> sourceSlots;
    RecordPart<KvSlot>
        slots;  // the decoder prefix's, then those of the nodes in the order that they were fed
    RecordPart<KvSlot> paths;  // for each row of a beam, its keys
    RecordPart<SearchNode> nodes;
    RecordPart<float> attention;

    // How far it has come. At first, `status.firstRow` is that of the source in the encoder's pass.
    SearchStatus status;
    int length = 0;
    int slotsTaken = 0;
    int nodeCount = 0;
    int fedCount = 0;
    int liveCount = 0;
    int finishedCount = 0;
    int guessStart = 0;  // in `drafts`
    float bestFinished = 0;
    std::array<int, maxBeamSize> live{};
    std::array<int, 2 * maxBeamSize> finished{};
    // While a beam chooses: the nodes that were live, and how many extensions of each it has looked at.
    std::array<int, maxBeamSize> parents{};
    std::array<int, maxBeamSize> taken{};

    template <class T>
    DRAGOMAN_ANY_DEVICE std::span<T> operator[](RecordPart<T> part) {
        return {reinterpret_cast<T*>(reinterpret_cast<RecordUnit*>(this) + part.first),
                static_cast<std::size_t>(part.count)};
    }

    DRAGOMAN_ANY_DEVICE bool isEnd(TokenId token) {
        for (int i = banned.count - endTokens; i < banned.count; ++i)
            if ((*this)[banned][i] == token) return true;
        return false;
    }

    constexpr int prefixLength() const { return prefill.count - 1; }
};

}  // namespace dragoman
