#pragma once

#include "core/analyses/result.h"

namespace sidelobe {

/// What exportedTable() takes, the default first: the keys of the arrays and the tables, and "readings" and
/// "spectrum" if there are any.
std::vector<std::string> tableKeys(const Result& result);

/// The numbers of that key, for a file. Those of several results stand side by side, but their readings take
/// a row each.
Table exportedTable(std::span<const Result> results, const std::string& key, bool decibels);

/// Lays the tables of several channels side by side.
class SideBySide {
public:
    explicit SideBySide(size_t count) : count_(count) {}
    /// Throws ErrorKind::Usage unless it has the first one's axis and as many columns.
    void add(const std::string& name, Table table);
    Table finish() && { return std::move(joined_); }

private:
    size_t count_;
    size_t added_ = 0;
    size_t width_ = 0;
    std::string firstName_;
    Properties firstProperties_;
    Table joined_;
};

} // namespace sidelobe
