#pragma once

#include "core/io/arrays/signals.h"

namespace sidelobe::io {

/// Where the numbers of an array lie.
struct Plane {
    Path path;
    Encoding encoding;
    bool complex = false; ///< with Q straight after I
    int64_t itemBytes = 0;
    /// Each is a whole array in C order, with that many samples along the time axis.
    std::vector<Extent> blocks;
    int64_t endOffset = INT64_MAX / 2; ///< where a file that is cut short ends
};

struct Array {
    std::string path;
    /// With the fastest axis last.
    std::vector<int64_t> shape;
    bool reversed = false; ///< its writer lists the axes the other way round, as Fortran and MATLAB do
    Plane plane;
    std::optional<Plane> imaginary; ///< if that is stored apart
    std::string timeUnit;           ///< if its type is one of time
    bool halfFloats = false;        ///< stored as U16
    std::optional<size_t> timeAxis; ///< if the format says which it is
    /// The path of each axis's dimension, if the format shares those between arrays.
    std::vector<std::string> dimensions;
    bool isAxis = false;        ///< only gives the coordinates of other arrays
    std::optional<double> fill; ///< what elements hold that were never written
    /// A value is stored * slope * its column's factor + intercept.
    double slope = 1;
    double intercept = 0;
    std::vector<double> columnFactors;
};

/// The number of elements, held low enough that a size in bytes cannot overflow.
int64_t elementCount(std::span<const int64_t> shape);

/// Unless the format says, the longest axis; of equal ones, the first that the writer lists.
size_t timeAxisOf(const Array& array);

/// Collects what a file of named arrays holds.
class Container {
public:
    explicit Container(Input& input) : input_(input) {}

    std::vector<std::string> warnings;

    /// A single number becomes a setting. `array.plane.blocks` may be one block with any count.
    void add(Array array);
    void add(Setting setting);
    void addText(const std::string& path, const std::string& text);
    /// Notes something that is not numbers, or that cannot be read.
    void leaveOut(const std::string& path, const std::string& why);
    /// Throws past the limit on objects.
    void countObject();

    Recording finish(const std::string& format);

private:
    Input& input_;
    std::vector<Array> arrays_;
    std::vector<Setting> settings_;
    std::vector<std::string> leftOut_;
    int64_t objects_ = 0;
};

} // namespace sidelobe::io
