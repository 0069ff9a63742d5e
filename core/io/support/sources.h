#pragma once

#include "core/io/support/input.h"

#include <functional>

namespace sidelobe::io {

/// Makes each value stored * slope + intercept.
void setLinearScale(SampleSource& source, double slope, double intercept);

/// Drops the samples that reach past `endOffset`, and returns how many are left.
int64_t keepWithin(SampleSource& source, int64_t endOffset);

/// A copy in the cache in which each value has gone through `convert`.
SampleSource mapped(Input& input, const SampleSource& source, const std::function<double(double)>& convert);

/// The sum of two real sources in the cache, as long as the shorter one.
SampleSource summed(Input& input, const SampleSource& one, const SampleSource& other);

/// The sources one after another, in the cache. All are real, or all complex.
SampleSource joined(Input& input, std::span<const SampleSource> sources);

/// Of a real source with one extent: every second sample, from the one at `place`, which is 0 or 1.
SampleSource everySecond(SampleSource source, int place);

/// Of a real source with one extent and no room between its samples: each two as I and Q.
SampleSource pairsAsIq(SampleSource source);

/// Hands over all the values in order, a block at a time.
void forEachBlock(const Input& input, const SampleSource& source,
                  const std::function<void(std::span<double>)>& use);

/// Collects numbers that a reader parses one by one. Nothing else may write to the cache meanwhile.
class ValueWriter {
public:
    explicit ValueWriter(Input& input) : input_(input), start_(input.cache.size()) {}

    void add(double value);
    int64_t count() const { return count_; }
    /// Returns where the doubles lie.
    FileRange finish();

private:
    Input& input_;
    int64_t start_;
    int64_t count_ = 0;
    std::vector<double> pending_;
};

} // namespace sidelobe::io
