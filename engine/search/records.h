#pragma once

#include "engine/checkpoints/model_spec.h"
#include "engine/search/request.h"
#include "kernels/search/search_op.h"

namespace dragoman {

/// Rows that one step spends on a forced target or a draft.
inline constexpr int forcedRows = 32;
inline constexpr int draftRows = 8;

/// The tokens that are scored exactly even if a low-rank shortlist would drop them.
std::vector<TokenId> consideredTokens(const ModelSpec& spec, const SearchRequest& request);

/// How much of a decoder-only model's prompt lies in the slots that searches share.
struct SharedPrefix {
    int slots = 0;
    int cachedTokens = 0;  // the rest are for this search to feed
};

/// Turns requests into the records that a backend searches in, and finished records into hypotheses.
class RecordFormat {
public:
    /// Both must outlive it.
    RecordFormat(const ModelSpec& spec, const SearchOptions& options) : spec_(spec), options_(options) {}

    /// Does what can be done before a search joins a queue, so that no lane has to. Throws if the model
    /// cannot run it.
    void prepare(Search& search) const;
    /// Puts the start of a record in `units`, and returns the size of all of it.
    Index write(const Search& search, Index firstEncoderRow, std::vector<RecordUnit>& units,
                SharedPrefix shared = {}) const;
    /// Best first.
    static std::vector<Hypothesis> read(const Search& search, RecordUnit* units);
    /// Of a greedy search that may still be running.
    static Tokens tokensSoFar(RecordUnit* units);

private:
    const ModelSpec& spec_;
    const SearchOptions& options_;
};

}  // namespace dragoman
