#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace sidelobe {

/// The bins at which rows start, and where the last one ends. Rows of one bin each, as a spectrum has, take
/// no memory.
class RowEdges {
public:
    RowEdges() = default;
    RowEdges(std::vector<int64_t> edges);
    RowEdges(std::initializer_list<int64_t> edges) : RowEdges(std::vector(edges)) {}
    /// A row for each bin from `first` to `end` - 1.
    static RowEdges ofBins(int64_t first, int64_t end);

    size_t size() const { return size_; }
    int64_t operator[](size_t index) const { return list_.empty() ? first_ + int64_t(index) : list_[index]; }
    int64_t front() const { return first_; }
    int64_t back() const { return (*this)[size_ - 1]; }
    /// All edges, or none if each row is one bin.
    const std::vector<int64_t>& list() const { return list_; }
    bool operator==(const RowEdges&) const = default;

private:
    int64_t first_ = 0;
    size_t size_ = 0;
    std::vector<int64_t> list_;
};

} // namespace sidelobe
