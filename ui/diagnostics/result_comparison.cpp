#include "ui/diagnostics/result_comparison.h"

#include "core/base/stopwatch.h"
#include "core/present/result_text.h"
#include "ui/dialogs/widgets.h"
#include "ui/format.h"
#include "ui/panels/table.h"

#include <QVBoxLayout>

namespace sidelobe::ui {
namespace {

struct Side {
    QString name;
    std::vector<Result> results;
    double seconds = 0;
};

/// The greatest difference, against the greatest value. Lists of other lengths, or with NaN in other places,
/// differ infinitely.
double differenceOf(std::span<const double> one, std::span<const double> other) {
    double most = 0;
    double size = 0;
    for (size_t index = 0; index < one.size() && one.size() == other.size(); ++index) {
        if (one[index] == other[index] || (std::isnan(one[index]) && std::isnan(other[index])))
            size = std::isfinite(one[index]) ? std::max(size, std::abs(one[index])) : size;
        else if (!std::isfinite(one[index] - other[index]))
            return HUGE_VAL;
        else
            std::tie(most, size) = std::pair(std::max(most, std::abs(one[index] - other[index])),
                                             std::max(size, std::abs(one[index])));
    }
    return one.size() != other.size() ? HUGE_VAL : most == 0 ? 0 : most / size;
}

std::vector<double> columnOf(const ResultTable& table, size_t column) {
    std::vector<double> values;
    values.reserve(table.rows.size());
    for (const ResultRow& row : table.rows)
        values.push_back(row.values.at(column));
    return values;
}

QList<QList<Cell>> rowsOf(const Result& one, const Result& other) {
    QList<QList<Cell>> rows;
    const auto add = [&](const std::string& name, const Cell& first, const Cell& second, double difference) {
        rows.append({{toQString(one.channelName)},
                     {toQString(name)},
                     first,
                     second,
                     {std::isinf(difference) ? "differs" : QString::number(difference, 'g', 2), difference}});
    };
    const auto cellOf = [](const Reading& reading) {
        return Cell{toQString(valueText(reading.quantity, reading.value)), reading.value,
                    toQString(reading.quantity.unit)};
    };
    const auto countOf = [](size_t count) { return Cell{formatCount(int64_t(count)) + " values"}; };
    for (size_t index = 0; index < std::min(one.readings.size(), other.readings.size()); ++index)
        add(one.readings[index].quantity.label, cellOf(one.readings[index]), cellOf(other.readings[index]),
            differenceOf({&one.readings[index].value, 1}, {&other.readings[index].value, 1}));
    for (size_t index = 0; index < std::min(one.tables.size(), other.tables.size()); ++index) {
        const ResultTable& first = one.tables[index];
        const ResultTable& second = other.tables[index];
        for (size_t column = 0; column < std::min(first.columns.size(), second.columns.size()); ++column)
            add(first.title + ": " + first.columns[column].label, countOf(first.rows.size()),
                countOf(second.rows.size()), differenceOf(columnOf(first, column), columnOf(second, column)));
    }
    if (one.spectrum && other.spectrum) {
        const std::vector<double>& first = one.spectrum->spectrum.levels;
        const std::vector<double>& second = other.spectrum->spectrum.levels;
        add("Spectrum", countOf(first.size()), countOf(second.size()), differenceOf(first, second));
    }
    for (size_t index = 0; index < std::min(one.arrays.size(), other.arrays.size()); ++index) {
        const sidelobe::Table first = one.arrays[index].table(false);
        const sidelobe::Table second = other.arrays[index].table(false);
        add(one.arrays[index].key, countOf(first.values.size()), countOf(second.values.size()),
            differenceOf(first.values, second.values));
    }
    return rows;
}

struct Compared {
    QList<Table::Column> columns;
    QList<QList<Cell>> rows;
    QString words;
    bool byGpu = false;
};

Compared compare(Engine& engine, const Subject& subject, Request request, const Control& control) {
    const auto sideOf = [&](const QString& name, BackendChoice choice, const Control& part) {
        const Stopwatch stopwatch;
        Side side{name, subject.run(engine.backend(choice), request, part)};
        side.seconds = stopwatch.seconds();
        return side;
    };
    const GpuStatus gpu = engine.gpuStatus();
    request.limits.clear();
    const Side first = sideOf("CPU", BackendChoice::Cpu, control.part(0, 0.5));
    if (!gpu.usable() && std::ranges::count(analysisNamed(request.name).settings, "precision") > 0)
        request.parameters["precision"] = "double";
    Side second =
        sideOf("CPU, double", gpu.usable() ? BackendChoice::Gpu : BackendChoice::Cpu, control.part(0.5, 1));
    const bool byGpu = reportOf(second.results).backend == "gpu";
    second.name = byGpu ? "GPU" : request.parameters["precision"] == "double" ? second.name : "CPU, again";

    Compared compared{{{"Channel", 90, false},
                       {"Number", 200, false},
                       {first.name, 130},
                       {second.name, 130},
                       {"Relative difference", 130}}};
    for (size_t index = 0; index < std::min(first.results.size(), second.results.size()); ++index)
        compared.rows += rowsOf(first.results[index], second.results[index]);
    compared.byGpu = byGpu;
    compared.words = (byGpu ? QString() : "No GPU took part. " + toQString(gpu.message) + '\n') +
                     QString("%1. %2: %3. %4: %5.")
                         .arg(toQString(first.results.front().title), first.name,
                              formatSi(first.seconds, "s", 3), second.name, formatSi(second.seconds, "s", 3));
    return compared;
}

} // namespace

ResultComparison::ResultComparison(Session& session)
    : session_(session), notice_(new Notice("resultComparisonNotice")), table_(new Table({{"", 40}}, {})),
      runner_(session.jobs(), "Comparing") {
    runner_.leaveUntimed();
    table_->setObjectName("resultComparison");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(notice_);
    column->addWidget(table_, 1);
}

void ResultComparison::run(const Request& request) {
    const auto refuse = [this](const std::exception& error) {
        notice_->say(Notice::Tone::Error, messageOf(error));
    };
    table_->setRows({});
    notice_->say(Notice::Tone::Neutral, {});
    try {
        runner_.start([&engine = session_.engine(), subject = subjectFor(session_, request), request](
                          const Control& control) { return compare(engine, subject, request, control); },
                      [this](const Compared& compared) {
                          table_->setCells(compared.columns, compared.rows);
                          notice_->say(compared.byGpu ? Notice::Tone::Neutral : Notice::Tone::Warning,
                                       compared.words);
                      },
                      refuse);
    } catch (const Error& error) {
        refuse(error);
    }
}

} // namespace sidelobe::ui
