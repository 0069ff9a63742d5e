#pragma once

#include "core/io/text/plan.h"

namespace sidelobe::io {

/// Stores a Time, Date or Clock cell in its slot of `row`. Returns false, and stores NaN, if it is none.
bool storeTime(std::string_view cell, const Column& column, DateOrder order, double* row);

/// Parses rows that are nothing but plain numbers and time, which is nearly all of most files.
class QuickRows {
public:
    explicit QuickRows(const Plan& plan);

    /// Stores rows until one needs care, or until `end` or `mostRows`. Returns their number, and moves `at`
    /// past them. The text must end with a line end.
    size_t parse(const char*& at, const char* end, double* rows, size_t mostRows) const;

private:
    /// What the loop needs of a column, close together.
    struct Field {
        const Column* column = nullptr;
        size_t slot = 0;
        double scale = 1;
        char mark = 0; ///< of a number without quotes; 0 if the cell is none
    };

    const char* parseRow(const char* at, const char* end, double* row) const;
    const char* parseOtherCell(const char* at, const char* end, const Field& field, double* row) const;

    const Plan& plan_;
    std::vector<Field> fields_;
};

} // namespace sidelobe::io
