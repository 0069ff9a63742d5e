#pragma once

#include "core/analyses/doubt.h"
#include "core/analyses/spectral/spectrum_results.h"
#include "core/base/interval.h"

namespace sidelobe {

/// How a linear level becomes decibels.
struct Decibels {
    Scale scale = Scale::Rms;
    double referenceDb = 0; ///< to take from toDecibels()
    std::string unit;

    double of(double level) const { return toDecibels(level, scale) - referenceDb; }
};

/// What a number means.
struct Quantity {
    std::string key; ///< in JSON and in limits; a reading's "a.b" is the member b of an object a
    std::string label;
    std::string unit;
    double step = 0; ///< the least change that is worth showing; 0 for five significant digits
    /// For a level. It then has a second key, KEY_db.
    std::optional<Decibels> decibels;
    bool inFiles = true;
    bool isText = false; ///< for a column; see ResultRow::texts

    /// In decibels if those are asked for and it is a level.
    double shown(double value, bool inDecibels) const {
        return inDecibels && decibels ? decibels->of(value) : value;
    }
    const std::string& shownUnit(bool inDecibels) const {
        return inDecibels && decibels ? decibels->unit : unit;
    }
};

struct Reading {
    Quantity quantity;
    double value = 0; ///< NaN if it could not be measured
};

/// What was counted: a band, a stretch of time, or both. A band of no width is a line.
struct Mark {
    std::string label;
    std::optional<Interval> frequenciesHz;
    std::optional<Interval> seconds;
};

struct ResultRow {
    std::vector<double> values; ///< one for each column
    Mark mark;                  ///< its label is the row's name, if the table has names
    /// By column, for those that hold text. Their values are NaN, and they take no limit.
    std::map<size_t, std::string> texts;
};

struct ResultTable {
    std::string key;
    std::string title;
    std::vector<Quantity> columns;
    std::vector<ResultRow> rows;
    bool named = false;
};

/// Numbers along an axis or two, too many to print or to hold to limits.
struct ResultArray {
    std::string key;
    /// With levels in decibels, or as they are.
    std::function<Table(bool decibels)> table;
};

/// In the order in which one overrules another.
enum class Judgement { Pass, Inconclusive, Fail };

/// How a result met one limit, at the worst row if that covers several.
struct Verdict {
    std::string key;
    std::string unit;
    double value = 0;
    std::optional<double> min;
    std::optional<double> max;
    /// To the nearer bound: negative beyond it, NaN if the value could not be measured, and infinite for a
    /// greatest value in a table without rows.
    double margin = 0;
    std::vector<Doubt> doubts; ///< that touch the value, and are not allowed

    Judgement judgement() const {
        return !doubts.empty() ? Judgement::Inconclusive : margin >= 0 ? Judgement::Pass : Judgement::Fail;
    }
    bool passed() const { return judgement() == Judgement::Pass; }
};

/// What an analysis has found out about one channel.
struct Result {
    std::string name;
    std::string title;
    Origin origin; ///< with the range and the settings that were really used
    std::optional<Resolution> resolution;
    /// The place and the name of the channel that it tells of, such as an output, which need not be the
    /// origin's.
    size_t channel = 0;
    std::string channelName;
    std::string subject;         ///< such as "channel X"
    std::string summary;         ///< how it was made, in one line; empty for the origin's range and frames
    Json facts = Json::object(); ///< the same, as further keys of the JSON

    std::vector<Reading> readings;
    std::vector<ResultTable> tables;
    std::vector<ResultArray> arrays;
    std::string mainKey; ///< of the numbers that go to a file by default; empty for the first array or table
    std::vector<Doubt> doubts; ///< each is among the report's warnings too
    std::vector<Verdict> verdicts;
    /// For an estimate that slights the ends of the selection, as Welch's does: its readings and tables with
    /// those counted. A limit passes only if they meet it too.
    std::shared_ptr<const Result> withEnds;
    /// Remarks on how to read the numbers. What puts them in doubt is among the report's warnings.
    std::vector<std::string> notes;
    JobReport report;

    /// What the numbers were read from, if that was a spectrum. Its channel may be one that was derived.
    std::optional<ChannelSpectrum> spectrum;
    /// What to draw over that spectrum or, if it has axes of its own, in place of it. See panesOf().
    PlotPane plot;
    std::optional<Interval> plottedHz; ///< the part of the spectrum that is worth drawing
    /// In place of all that, for a picture that is made only when it is wanted.
    std::function<std::vector<PlotPane>()> panes;
    std::vector<PlotPane> panesBelow; ///< drawn after either
    /// Beside those of the rows.
    std::vector<Mark> marks;
    /// The band that the spectrum is of, if its frequencies and those of the marks are not the recording's
    /// own.
    std::optional<Interval> demodulatedHz;

    /// The result's own marks and those of its rows.
    std::vector<Mark> allMarks() const;
};

/// The worst of them, or none if there is none.
std::optional<Judgement> judgementOf(std::span<const Verdict> verdicts);

std::vector<Verdict> verdictsOf(std::span<const Result> results);

} // namespace sidelobe
