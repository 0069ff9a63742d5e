#include "ui/panels/measure/result_tables.h"

#include "core/analyses/limits.h"
#include "core/base/text.h"
#include "core/present/result_table.h"
#include "core/present/result_text.h"
#include "ui/format.h"
#include "ui/panels/measure/limits_table.h"
#include "ui/session/navigation.h"

#include <QFontDatabase>
#include <QHeaderView>
#include <QPlainTextEdit>
#include <QTabBar>
#include <QTabWidget>
#include <QVBoxLayout>

namespace sidelobe::ui {
namespace {

using enum LimitsTable::LimitColumn;

/// With a true minus sign, which a spreadsheet does not take for a formula.
QString cellText(const std::string& text) {
    return toQString(text).replace('-', "−");
}

Table* makeTable(const QString& name, const QList<Table::Column>& columns, const QString& hint) {
    auto* table = new Table(columns, hint);
    table->setObjectName("result-" + name);
    return table;
}

/// Whether each of the columns that are shown holds text.
QList<bool> textColumns(const ResultTable& table) {
    QList<bool> isText;
    for (const std::string& header : headerTexts(table))
        isText << std::ranges::any_of(table.columns,
                                      [&](const Quantity& own) { return own.isText && own.label == header; });
    return isText;
}

QStringList layoutOf(const Result& result) {
    QStringList layout{toQString(result.name)};
    for (const ResultTable& table : result.tables)
        for (const std::string& header : headerTexts(table))
            layout << toQString(table.key + header);
    return layout;
}

QString verdictOn(const Result& result, const std::string& key) {
    const auto found = std::find_if(result.verdicts.rbegin(), result.verdicts.rend(),
                                    [&](const Verdict& verdict) { return verdict.key == key; });
    return found == result.verdicts.rend() ? QString() : cellText(verdictText(*found)).section(':', 0, 0);
}

} // namespace

ResultTables::ResultTables(Session& session)
    : session_(session),
      readings_(makeTable("readings", {{"Reading", 90, false}, {"Value", 80}, {"", 20}}, {})),
      tabs_(new QTabWidget), texts_(new QPlainTextEdit) {
    texts_->setObjectName("resultTexts");
    texts_->setReadOnly(true);
    texts_->setFrameShape(QFrame::NoFrame);
    texts_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    texts_->setWordWrapMode(QTextOption::WrapAnywhere);
    texts_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    texts_->hide();
    setObjectName("resultTables");
    tabs_->tabBar()->setFocusPolicy(Qt::NoFocus);
    readings_->hide();
    readings_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    tabs_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(readings_, 2);
    column->addWidget(tabs_, 1);
    column->addWidget(texts_, 2);
    connect(tabs_, &QTabWidget::currentChanged, this, &ResultTables::showTexts, Qt::QueuedConnection);
    connect(tabs_, &QTabWidget::currentChanged, this, &ResultTables::turned);
}

int ResultTables::wantedWidth() const {
    const auto* page = qobject_cast<QTreeView*>(tabs_->currentWidget());
    const auto* limits = dynamic_cast<const LimitsTable*>(page);
    const int pageWidth = limits != nullptr ? limits->unwrappedWidth()
                          : page != nullptr ? page->header()->length()
                                            : 0;
    return std::max(
        {readings_->header()->length() + 16, pageWidth + 16, tabs_->tabBar()->sizeHint().width()});
}

void ResultTables::display(const std::shared_ptr<const Result>& result, size_t index, double startSeconds) {
    startSeconds_ = startSeconds;
    if (std::exchange(result_, result) == result && std::exchange(index_, index) == index)
        return;
    index_ = index;
    if (!result) {
        readings_->setRows({});
        for (Table* page : pages_)
            page->setRows({});
        texts_->clear();
        return;
    }
    if (const QStringList layout = layoutOf(*result); std::exchange(layout_, layout) != layout)
        makePages();
    for (size_t page = 0; page < result->tables.size(); ++page)
        pages_[page]->setRows(
            {.count = int(result->tables[page].rows.size()),
             .cell = [result, page, isText = textColumns(result->tables[page])](int row, int column) {
                 const auto [number, unit] = rowNumbers(result->tables[page], size_t(row)).at(size_t(column));
                 const std::string text = rowTexts(result->tables[page], size_t(row)).at(size_t(column));
                 return isText[column] ? Cell{toQString(text), NAN, {}, true}
                                       : Cell{cellText(text), number, toQString(unit)};
             }});
    showTexts();

    const auto reading = [result](int row, int column) -> Cell {
        const auto& [quantity, value] = result->readings[size_t(row)];
        if (column < 2)
            return column == 0 ? Cell{toQString(quantity.label)}
                               : Cell{cellText(valueText(quantity, value)), value, toQString(quantity.unit)};
        return quantity.decibels ? Cell{cellText(decibelText(quantity, value)), quantity.decibels->of(value),
                                        toQString(quantity.decibels->unit)}
                                 : Cell();
    };
    const int count = int(result->readings.size());
    readings_->setRows({.count = count, .cell = reading});
    readings_->setVisible(count > 0);
    readings_->setMaximumHeight(readings_->header()->sizeHint().height() +
                                count * readings_->sizeHintForRow(0) + 8);
    fillLimits(static_cast<LimitsTable&>(*pages_.back()));
}

void ResultTables::showTexts() {
    const auto page = size_t(tabs_->currentIndex());
    QStringList lines;
    if (result_ && page < result_->tables.size() && !result_->tables[page].rows.empty()) {
        const ResultTable& table = result_->tables[page];
        const int row = std::clamp(pages_[page]->currentIndex().row(), 0, int(table.rows.size()) - 1);
        for (const auto& [column, text] : table.rows[size_t(row)].texts)
            if (!text.empty())
                lines << QString("%1, row %2:\n%3")
                             .arg(toQString(table.columns.at(column).label))
                             .arg(row + 1)
                             .arg(toQString(text));
    }
    texts_->setPlainText(lines.join("\n\n"));
    texts_->setVisible(!lines.isEmpty());
    static_cast<QVBoxLayout*>(layout())->setStretchFactor(tabs_, lines.isEmpty() ? 1 : 2);
}

std::string ResultTables::currentKey() const {
    const auto page = size_t(tabs_->currentIndex());
    if (page < result_->tables.size() && focusWidget() != readings_)
        return result_->tables[page].key;
    return result_->readings.empty() ? tableKeys(*result_).front() : "readings";
}

void ResultTables::makePages() {
    tabs_->clear();
    for (Table* page : std::exchange(pages_, {}))
        page->deleteLater();
    const auto add = [this](Table* page, const QString& title) {
        pages_.push_back(page);
        tabs_->addTab(page, title);
    };

    for (const ResultTable& table : result_->tables) {
        QList<Table::Column> columns;
        const QList<bool> isText = textColumns(table);
        for (const std::string& header : headerTexts(table)) {
            const bool isName = (table.named && columns.isEmpty()) || isText[columns.size()];
            columns.append({toQString(header), 40, !isName});
        }
        add(makeTable(toQString(table.key), columns, {}), toQString(table.title));
        const auto goThere = [this,
                              index = size_t(&table - result_->tables.data())](const QModelIndex& cell) {
            const Mark mark = result_->tables[index].rows.at(size_t(cell.row())).mark;
            if (mark.seconds)
                showRegion(session_, {mark.seconds->low + startSeconds_, mark.seconds->high + startSeconds_},
                           mark.frequenciesHz);
        };
        connect(pages_.back()->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
                &ResultTables::showTexts);
        connect(pages_.back(), &Table::clicked, this, goThere);
        connect(pages_.back(), &Table::activated, this, goThere);
    }
    add(new LimitsTable, "Limits");
}

void ResultTables::fillLimits(LimitsTable& table) {
    const std::vector<Limit> limits = session_.workspace().settings.measurements.at(index_).limits;
    std::vector<LimitKey> keys = limitKeys(*result_);
    for (const Limit& limit : limits)
        if (std::ranges::count(keys, limit.key, &LimitKey::key) == 0)
            keys.push_back({limit.key, limit.key});
    const auto text = [keys, limits, result = result_](int row, int column) {
        const auto& [key, label] = keys[size_t(row)];
        if (column == Label || column == Judged)
            return column == Label ? toQString(label) : verdictOn(*result, key);
        const auto limit = std::ranges::find(limits, key, &Limit::key);
        const std::optional<double> bound = limit == limits.end() ? std::nullopt
                                            : column == Min       ? limit->min
                                                                  : limit->max;
        return bound ? QString::number(*bound, 'g', QLocale::FloatingPointShortest) : QString();
    };
    table.setLimits({int(keys.size()), text, [](int, int column) { return column == Min || column == Max; },
                     [this, keys](int row, int column, const QString& typed) {
                         editLimit(keys[size_t(row)].key, column == Min, typed);
                     }});
}

void ResultTables::editLimit(const std::string& key, bool isMin, const QString& text) {
    const std::optional<double> bound = parseNumber(QString(text).replace("−", "-").toStdString());
    std::vector<Limit> limits = session_.workspace().settings.measurements.at(index_).limits;
    const auto known = std::ranges::find(limits, key, &Limit::key);
    Limit& limit = known == limits.end() ? limits.emplace_back(Limit{key}) : *known;
    (isMin ? limit.min : limit.max) = bound;
    if ((!bound && !text.trimmed().isEmpty()) || (limit.min && limit.max && *limit.min > *limit.max)) {
        session_.tell({Severity::Note,
                       "A limit is a number in the unit of its row, such as -80 or 4.5m, and its "
                       "min may not be above its max."});
        return;
    }
    std::erase_if(limits, [](const Limit& each) { return !each.min && !each.max; });
    session_.edit([&](Workspace& workspace) { workspace.settings.measurements.at(index_).limits = limits; });
}

} // namespace sidelobe::ui
