#include "ui/dialogs/option_form.h"

#include "ui/format.h"
#include "ui/panels/panels.h"

#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>

namespace sidelobe::ui {
namespace {

using Group = OptionForm::Group;

struct Wording {
    QString label;
    QString unset; ///< what holds while the option is not given
};

/// An option that is not listed here is labelled by its name.
Wording wordingOf(const Parameter& option) {
    static const std::map<std::string, Wording> wordings{
        {"rate", {"Sample rate", "Hz, such as 2.4M"}},
        {"center", {"Centre", "Hz, such as 433.92M"}},
        {"gain", {"Gain", "1"}},
        {"unit", {"Unit", "as in the file"}},
        {"sensitivity", {"Sensitivity", "such as 50mV/Pa"}},
        {"db-reference", {"dB reference", "such as dBV or dBSPL"}},
        {"calibrate", {"By channel", "such as 0:gain=2,unit=V"}},
        {"iq", {"Pair channels as I and Q"}},
        {"no-iq", {"Never pair channels"}},
        {"format", {"Sample type", "From the file"}},
        {"offset", {"Header bytes", "0"}},
        {"channels", {"Channels", "1"}},
        {"encoding", {"Encoding", "UTF-8"}},
        {"decimal", {"Decimal mark", "Automatic"}},
        {"big-endian", {"Big-endian"}},
        {"resample", {"Resample to an even grid"}},
        {"keep-rows", {"Keep the rows as stored"}}};
    if (const auto found = wordings.find(option.name); found != wordings.end())
        return found->second;
    const QString words = toQString(option.name).replace('-', ' ');
    return {words.left(1).toUpper() + words.mid(1), option.choices.empty() ? "automatic" : "Automatic"};
}

Group groupOf(const Parameter& option) {
    if (option.name == "format" || option.help.starts_with("Raw files:"))
        return Group::Raw;
    if (option.help.starts_with("Text:"))
        return Group::Text;
    const bool ofTime =
        option.name.starts_with("time-") || option.name == "resample" || option.name == "keep-rows";
    return ofTime ? Group::Time : Group::Signal;
}

/// Such as "ci16: I/Q, 16-bit signed".
QString sampleTypeText(const QString& type) {
    const bool complex = type.startsWith('c');
    const QString number = type.mid(complex ? 1 : 0);
    const char* kind = number[0] == 'f' ? "float" : number[0] == 'u' ? "unsigned" : "signed";
    return QString("%1: %2, %3-bit %4").arg(type, complex ? "I/Q" : "real", number.mid(1), kind);
}

} // namespace

OptionForm::OptionForm(const OpenOptions& options, std::function<void()> changed)
    : options_(options), changed_(std::move(changed)) {
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(8);
    grid->setVerticalSpacing(3);
    grid->setColumnMinimumWidth(0, 82);
    grid->setColumnStretch(1, 1);
    const std::initializer_list<std::pair<Group, const char*>> groups{
        {Group::Raw, "Raw samples"}, {Group::Text, "Text"}, {Group::Time, "Time"}, {Group::Signal, "Signal"}};
    for (const auto& [group, title] : groups) {
        QLabel* heading = plainLabel(title, "heading");
        heading->setContentsMargins(0, rows_.empty() ? 0 : 8, 0, 1);
        headings_.at(size_t(group)) = heading;
        grid->addWidget(heading, grid->rowCount(), 0, 1, 2);
        for (const Parameter& option : openOptionsTable())
            if (groupOf(option) == group)
                addRow(*grid, option, group);
    }
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 4, 0);
    layout->addLayout(grid);
    layout->addStretch();
}

void OptionForm::addRow(QGridLayout& grid, const Parameter& option, Group group) {
    const QString name = wordingOf(option).label;
    const Row row{option.name, group, plainLabel(option.valueName.empty() ? "" : name, "faint"),
                  makeControl(option)};
    row.control->setObjectName("option-" + toQString(option.name));
    row.control->setAccessibleName(name);
    row.control->setToolTip(plainToolTip(toQString(option.help + " (--" + option.name + ")")));
    row.control->setFixedHeight(22);
    row.control->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    const int index = grid.rowCount();
    grid.addWidget(row.label, index, 0);
    grid.addWidget(row.control, index, 1);
    rows_.push_back(row);
}

QWidget* OptionForm::makeControl(const Parameter& option) {
    const Wording wording = wordingOf(option);
    const QString value = options_.contains(option.name) ? toQString(options_.at(option.name)) : "";
    if (option.valueName.empty()) {
        auto* box = new QCheckBox(wording.label);
        box->setChecked(value == "true");
        connect(box, &QCheckBox::toggled, this,
                [this, &option](bool on) { set(option.name, on ? "true" : ""); });
        return box;
    }
    if (option.choices.empty()) {
        auto* edit = new QLineEdit(value);
        edit->setPlaceholderText(wording.unset);
        connect(edit, &QLineEdit::textEdited, this,
                [this, &option](const QString& text) { set(option.name, text.trimmed()); });
        return edit;
    }
    auto* box = new QComboBox;
    box->setMaxVisibleItems(20);
    box->addItem(wording.unset, "");
    for (const std::string& choice : option.choices)
        box->addItem(option.name == "format" ? sampleTypeText(toQString(choice)) : toQString(choice),
                     toQString(choice));
    box->setCurrentIndex(box->findData(value.toLower()));
    connect(box, &QComboBox::currentIndexChanged, this,
            [this, box, &option] { set(option.name, box->currentData().toString()); });
    return box;
}

void OptionForm::set(const std::string& name, const QString& value) {
    if (value.isEmpty())
        options_.erase(name);
    else
        options_[name] = value.toStdString();
    changed_();
}

void OptionForm::showFor(bool raw, bool textual, const QString& needed) {
    const std::array<bool, 4> relevant{true, raw, textual && !raw, !raw && needed != "format"};
    std::array<bool, 4> used{};
    for (const Row& row : rows_) {
        const bool shown = relevant.at(size_t(row.group)) || row.name == "format" ||
                           row.control->hasFocus() || options_.contains(row.name) ||
                           toQString(row.name) == needed;
        row.label->setVisible(shown);
        row.control->setVisible(shown);
        used.at(size_t(row.group)) |= shown;
    }
    for (size_t group = 0; group < used.size(); ++group)
        headings_[group]->setVisible(used[group]);
}

void OptionForm::focusOn(const QString& name) {
    if (auto* control = findChild<QWidget*>("option-" + name))
        control->setFocus();
}

QString OptionForm::inOwnWords(QString message) {
    for (const Parameter& option : openOptionsTable())
        message.replace(toQString("--" + option.name), "“" + wordingOf(option).label + "”");
    return message;
}

} // namespace sidelobe::ui
