#include "core/io/text/shape.h"

#include <algorithm>

namespace sidelobe::io {
namespace {

/// Empty unless most of the `rowCount` rows agree.
Affixes affixesOf(std::span<Row* const> rows, size_t column, size_t rowCount) {
    std::optional<Quantity> model;
    size_t count = 0;
    bool mixed = false;
    for (size_t left = rows.size(); left > 0; --left) {
        const Row& row = *rows[left - 1];
        const auto quantity =
            row.kinds[column] == CellKind::Text ? splitQuantity(row.cells[column]) : std::nullopt;
        model = model ? model : quantity;
        if (quantity && quantity->label == model->label && decadesAbove(quantity->unit, model->unit)) {
            ++count;
            mixed |= quantity->unit != model->unit;
        }
    }
    if (count < 2 || 2 * count < rowCount)
        return {};
    return {std::string(model->label), std::string(mixed ? baseUnit(model->unit) : model->unit)};
}

} // namespace

void removeAffixes(const Shape& shape, Row& row, std::list<std::string>& storage) {
    for (size_t column = 0; column < std::min(shape.affixes.size(), row.cells.size()); ++column) {
        if (auto number = bareNumber(row.cells[column], shape.affixes[column])) {
            row.cells[column] = storage.emplace_back(std::move(*number));
            row.kinds[column] = CellKind::Number;
        }
    }
}

void findAffixes(std::vector<Row>& rows, Shape& shape) {
    if (rows.empty())
        return;
    const Row& model = rows[rows.size() * 3 / 4];
    std::vector<Row*> alike;
    for (Row& row : rows)
        if (!row.comment && row.cells.size() == model.cells.size())
            alike.push_back(&row);
    for (size_t column = 0; column < model.cells.size(); ++column) {
        if (Affixes found = affixesOf(alike, column, rows.size()); !found.empty()) {
            shape.affixes.resize(column);
            shape.affixes.push_back(std::move(found));
        }
    }
    if (shape.affixes.empty())
        return;
    // A setting above the table, such as "Interval,10 ms", keeps its unit.
    const bool labelled = model.kind(0) == CellKind::Text && shape.affixes[0].empty();
    for (Row* row : alike)
        if (labelled || row->kind(0) != CellKind::Text || bareNumber(row->cell(0), shape.affixes[0]))
            removeAffixes(shape, *row, shape.bareNumbers);
}

} // namespace sidelobe::io
