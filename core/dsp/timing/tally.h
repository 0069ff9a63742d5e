#pragma once

#include "core/base/median.h"

#include <cmath>
#include <cstdint>
#include <vector>

namespace sidelobe {

/// Keeps all of a few items, and of many an even share in their order. The choice follows no period, so it
/// does not lock to one of the items.
template <class Item>
class Thinned {
public:
    explicit Thinned(size_t most) : most_(most) {}

    void add(const Item& item) {
        // Multiples of the golden ratio spread evenly.
        ticket_ += 0x9e3779b97f4a7c15;
        if (ticket_ <= admitted_) [[unlikely]]
            keep(item);
    }

    const std::vector<Item>& items() const { return items_; }

private:
    void keep(const Item& item) {
        items_.push_back(item);
        tickets_.push_back(ticket_);
        if (items_.size() <= most_)
            return;
        admitted_ /= 2;
        size_t kept = 0;
        for (size_t at = 0; at < items_.size(); ++at) {
            if (tickets_[at] <= admitted_) {
                items_[kept] = items_[at];
                tickets_[kept++] = tickets_[at];
            }
        }
        items_.resize(kept);
        tickets_.resize(kept);
    }

    size_t most_;
    uint64_t ticket_ = 0;
    uint64_t admitted_ = UINT64_MAX;
    std::vector<Item> items_;
    std::vector<uint64_t> tickets_;
};

/// The statistics of any number of values, in bounded memory. Each is NaN if there are too few.
class Tally {
public:
    /// NaN is left out.
    void add(double value) {
        if (std::isnan(value))
            return;
        if (count_++ == 0)
            first_ = least_ = greatest_ = value;
        sum_ += value - first_;
        squares_ += (value - first_) * (value - first_);
        least_ = std::min(least_, value);
        greatest_ = std::max(greatest_, value);
        some_.add(value);
    }

    int64_t count() const { return count_; }
    double least() const { return least_; }
    double greatest() const { return greatest_; }
    double mean() const { return count_ > 0 ? first_ + sum_ / double(count_) : NAN; }
    double deviation() const {
        return count_ > 1
                   ? std::sqrt(std::max(0.0, squares_ - sum_ * sum_ / double(count_)) / double(count_ - 1))
                   : NAN;
    }
    /// Of an even share, if there are more than 65536.
    double median() const {
        std::vector<double> values = some_.items();
        if (values.empty())
            return NAN;
        const double upper = medianOf(values);
        const auto middle = values.begin() + std::ssize(values) / 2;
        return values.size() % 2 == 1 ? upper : (upper + *std::max_element(values.begin(), middle)) / 2;
    }
    /// Of the values that differ from the median by at most this share of it, or the median if none does.
    double meanNearMedian(double share) const {
        const double middle = median();
        double sum = 0;
        double count = 0;
        for (const double value : some_.items()) {
            if (std::abs(value - middle) <= share * std::abs(middle)) {
                sum += value;
                count += 1;
            }
        }
        return count > 0 ? sum / count : middle;
    }

private:
    int64_t count_ = 0;
    double first_ = NAN;
    double least_ = NAN;
    double greatest_ = NAN;
    double sum_ = 0;
    double squares_ = 0;
    Thinned<double> some_{1 << 16};
};

} // namespace sidelobe
