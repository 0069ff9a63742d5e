#include "core/compute/row_edges.h"

#include <algorithm>

namespace sidelobe {

RowEdges::RowEdges(std::vector<int64_t> edges)
    : first_(edges.empty() ? 0 : edges.front()), size_(edges.size()) {
    const auto isNoSingleBin = [](int64_t first, int64_t end) {
        return uint64_t(end) - uint64_t(first) != 1;
    };
    if (std::ranges::adjacent_find(edges, isNoSingleBin) != edges.end())
        list_ = std::move(edges);
}

RowEdges RowEdges::ofBins(int64_t first, int64_t end) {
    RowEdges edges;
    edges.first_ = first;
    edges.size_ = size_t(end - first + 1);
    return edges;
}

} // namespace sidelobe
