#pragma once

#include <algorithm>
#include <cstddef>

namespace sidelobe::gpu {

/// Lays arrays out in one allocation. A first pass with no base finds the size.
class Carver {
public:
    static constexpr size_t alignment = 256;

    Carver() = default;
    /// For the second pass.
    Carver(std::byte* base, const Carver& first) : base_(base), size_(first.mostBorrowed_) {}

    template <class Item = std::byte>
    Item* take(size_t count) {
        return next<Item>(size_, count);
    }

    /// An array that others use too, between its user's turns.
    template <class Item = std::byte>
    Item* borrow(size_t count) {
        Item* const array = next<Item>(borrowed_, count);
        mostBorrowed_ = std::max(mostBorrowed_, borrowed_);
        return array;
    }

    size_t borrowed() const { return borrowed_; }
    /// What was borrowed after borrowed() gave `mark` goes to the next user too.
    void lendAgain(size_t mark) { borrowed_ = mark; }

    /// After the first pass.
    size_t size() const { return size_ + mostBorrowed_; }

private:
    template <class Item>
    Item* next(size_t& end, size_t count) const {
        const size_t offset = end;
        end += (count * sizeof(Item) + alignment - 1) / alignment * alignment;
        return base_ == nullptr || count == 0 ? nullptr : reinterpret_cast<Item*>(base_ + offset);
    }

    std::byte* base_ = nullptr;
    size_t size_ = 0;
    size_t borrowed_ = 0;
    size_t mostBorrowed_ = 0;
};

} // namespace sidelobe::gpu
