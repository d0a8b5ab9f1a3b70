#include "engine/text/edit_distance.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace dragoman {

std::vector<int> editDistances(std::u32string_view ours, std::u32string_view theirs) {
    std::vector<int> row(theirs.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char32_t symbol : ours) {
        int diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const int replacing = std::exchange(diagonal, row[j]) + (symbol == theirs[j - 1] ? 0 : 1);
            row[j] = std::min(replacing, std::min(row[j], row[j - 1]) + 1);
        }
    }
    return row;
}

}  // namespace dragoman
