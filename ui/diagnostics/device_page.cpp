#include "ui/diagnostics/device_page.h"

#include "core/diagnostics/doctor_report.h"
#include "ui/dialogs/widgets.h"
#include "ui/format.h"
#include "ui/panels/panels.h"
#include "ui/panels/setting_fields.h"

#include <QtWidgets>

namespace sidelobe::ui {
namespace {

constexpr const char* deviceKey = "gpu/device";
constexpr const char* memoryKey = "gpu/memoryLimitMebibytes";
constexpr int64_t mebibyte = 1 << 20;
constexpr int labelWidth = 100;

QString selfTestText(const SelfTest& test) {
    return QString("%1 in %2: %3")
        .arg(test.passed ? "Passed" : "FAILED", formatSi(test.seconds, "s", 2), toQString(test.message));
}

/// Rows of a name and a value, under headings.
class FactSheet : public QWidget {
public:
    FactSheet() : grid_(new QGridLayout) {
        grid_->setVerticalSpacing(4);
        grid_->setColumnMinimumWidth(0, labelWidth);
        grid_->setColumnStretch(1, 1);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins({});
        layout->addLayout(grid_);
        layout->addStretch();
    }

    void addHeading(const QString& text) {
        QLabel* label = plainLabel(text, "heading");
        label->setContentsMargins(0, 8, 0, 0);
        grid_->addWidget(label, grid_->rowCount(), 0, 1, 2);
    }

    void addRow(const QString& name, const QString& value, const QString& ifEmpty = "Not found") {
        QLabel* label = paragraph("fact", value.isEmpty() ? "faint" : "");
        label->setText(value.isEmpty() ? ifEmpty : value);
        const int row = grid_->rowCount();
        grid_->addWidget(plainLabel(name, "faint"), row, 0, Qt::AlignTop);
        grid_->addWidget(label, row, 1);
    }

private:
    QGridLayout* grid_;
};

void addGpuFacts(FactSheet& sheet, const Diagnosis& diagnosis) {
    const GpuStatus& gpu = diagnosis.gpu;
    sheet.addHeading("GPU");
    if (gpu.devices.empty())
        sheet.addRow("Devices", {}, "None seen");
    for (const GpuDevice& device : gpu.devices)
        sheet.addRow(QString("Device %1").arg(device.index),
                     QString("%1, %2 GiB, compute capability %3%4")
                         .arg(toQString(device.name), formatFixed(double(device.memoryBytes) / (1 << 30), 1),
                              toQString(capabilityText(device.computeCapability)),
                              gpu.usable() && device.index == gpu.device ? ", in use" : ""));
    const QString unknown = "Not known";
    sheet.addRow("Driver", gpu.driverVersion.empty() ? "" : "Supports CUDA " + toQString(gpu.driverVersion),
                 gpu.reason == GpuReason::NoDriver ? "Not found" : unknown);
    sheet.addRow("CUDA runtime", toQString(gpu.runtimeVersion), unknown);
    sheet.addRow("cuFFT", toQString(gpu.cufftVersion), unknown);
    QStringList architectures;
    for (const int architecture : gpu.architectures)
        architectures << toQString(capabilityText(architecture));
    sheet.addRow("Kernels for", architectures.join(", "), unknown);
    sheet.addRow("Self-test", diagnosis.gpuSelfTest ? selfTestText(*diagnosis.gpuSelfTest) : "", "Not run");
}

void addCpuFacts(FactSheet& sheet, const Diagnosis& diagnosis) {
    sheet.addHeading("CPU");
    sheet.addRow("Processor", toQString(diagnosis.processor), "Not known");
    sheet.addRow("Threads", QString::number(diagnosis.threads));
    sheet.addRow("Instructions", toQString(diagnosis.instructionSet));
    sheet.addRow("FFTW", toQString(diagnosis.fftwVersion));
    sheet.addRow("Self-test", selfTestText(diagnosis.cpuSelfTest));
}

} // namespace

void restoreGpuOptions(Session& session) {
    const QSettings settings;
    if (settings.contains(deviceKey))
        session.setGpuOptions({std::max(0, settings.value(deviceKey).toInt()),
                               std::max(0, settings.value(memoryKey).toInt()) * mebibyte});
}

DevicePage::DevicePage(Session& session, QWidget* parent)
    : QDialog(parent), session_(session), status_(new Notice("deviceStatus")), facts_(new QScrollArea),
      device_(new QComboBox), memoryLimit_(new QSpinBox),
      copy_(pushButton("copyReport", "Copy report",
                       [this] {
                           QApplication::clipboard()->setText(report_);
                           copy_->setText("Copied");
                       })),
      runner_(session.jobs(), "Testing the devices") {
    runner_.setLabel({"Self-test", "this PC"});
    setObjectName("devicePage");
    setWindowTitle("Devices");
    facts_->setWidgetResizable(true);
    facts_->setFrameShape(QFrame::NoFrame);
    copy_->setMinimumWidth(100);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(copy_);
    buttons->addWidget(pushButton("testAgain", "Test again", [this] { test(); }));
    buttons->addStretch();
    buttons->addWidget(pushButton("closeDevices", "Close", [this] { reject(); }));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(14, 12, 14, 10);
    layout->addWidget(status_);
    layout->addWidget(facts_, 1);
    layout->addLayout(makeChoices());
    layout->addSpacing(8);
    layout->addLayout(buttons);
    resize(660, 570);
    connect(&runner_, &JobRunner::cancelled, this,
            [this] { status_->say(Notice::Tone::Warning, "The test was cancelled."); });
}

QLayout* DevicePage::makeChoices() {
    device_->setObjectName("gpuDevice");
    device_->setAccessibleName("Device");
    device_->setPlaceholderText("None");
    device_->setEnabled(false);
    connect(device_, &QComboBox::activated, this, [this] {
        choose({device_->currentData().toInt(), session_.gpuOptions().memoryLimitBytes});
    });
    memoryLimit_->setObjectName("gpuMemory");
    memoryLimit_->setAccessibleName("Memory cap");
    memoryLimit_->setRange(0, 1 << 20);
    memoryLimit_->setSingleStep(256);
    memoryLimit_->setSuffix(" MiB");
    memoryLimit_->setSpecialValueText("None");
    memoryLimit_->setKeyboardTracking(false);
    memoryLimit_->setValue(int(session_.gpuOptions().memoryLimitBytes / mebibyte));
    connect(memoryLimit_, &QSpinBox::valueChanged, this, [this](int mebibytes) {
        choose({session_.gpuOptions().device, mebibytes * mebibyte});
    });

    auto* grid = new QGridLayout;
    grid->setVerticalSpacing(4);
    grid->setColumnMinimumWidth(0, labelWidth);
    grid->setColumnStretch(2, 1);
    grid->addWidget(plainLabel("Choices", "heading"), 0, 0);
    grid->addWidget(plainLabel("Device", "faint"), 1, 0);
    grid->addWidget(device_, 1, 1, 1, 2);
    grid->addWidget(plainLabel("Memory cap", "faint"), 2, 0);
    grid->addWidget(memoryLimit_, 2, 1);
    grid->addWidget(plainLabel("A recording that does not fit is streamed.", "faint"), 2, 2);
    for (const char* name : {"gpu-path", "cpu-path"}) {
        const Setting& entry = setting(name);
        auto* path = new QComboBox;
        path->setObjectName(name);
        path->setAccessibleName(toQString(entry.label));
        for (const Form::Choice& choice : labelled(entry.choices))
            path->addItem(choice.label, choice.value);
        const auto follow = [this, path, &entry] {
            path->setCurrentIndex(path->findData(toQString(entry.get(session_.analysis()))));
        };
        connect(&session_, &Session::contentChanged, path, follow);
        connect(path, &QComboBox::activated, this, [this, path, &entry] {
            session_.edit([&](Workspace& workspace) {
                entry.set(workspace.settings.analysis, path->currentData().toString().toStdString());
            });
        });
        follow();
        const int row = grid->rowCount();
        grid->addWidget(plainLabel(toQString(entry.label), "faint"), row, 0);
        grid->addWidget(path, row, 1);
        grid->addWidget(plainLabel(toQString(entry.help) + '.', "faint"), row, 2);
    }
    return grid;
}

void DevicePage::showEvent(QShowEvent* event) {
    QDialog::showEvent(event);
    if (!event->spontaneous())
        test();
}

void DevicePage::test() {
    status_->say(Notice::Tone::Neutral, "Testing the GPU and the CPU…");
    copy_->setEnabled(false);
    runner_.start(
        [&engine = session_.engine()](const Control& control) { return engine.diagnose(control); },
        [this](const Diagnosis& diagnosis) { present(diagnosis); },
        [this](const std::exception& error) { status_->say(Notice::Tone::Error, messageOf(error)); });
}

void DevicePage::choose(const GpuOptions& options) {
    QSettings settings;
    settings.setValue(deviceKey, options.device);
    settings.setValue(memoryKey, int(options.memoryLimitBytes / mebibyte));
    session_.setGpuOptions(options);
    test();
}

void DevicePage::present(const Diagnosis& diagnosis) {
    const GpuStatus& gpu = diagnosis.gpu;
    QStringList lines{gpu.usable() ? "The GPU is ready."
                                   : "The GPU cannot be used, so the CPU does the work."};
    lines.back() += ' ' + toQString(gpu.message);
    if (!gpu.fix.empty())
        lines << "What to do: " + toQString(gpu.fix);
    if (!diagnosis.cpuSelfTest.passed)
        lines << "The CPU failed its self-test. Install Sidelobe again.";
    const bool wrong = gpu.reason == GpuReason::SelfTestFailed || !diagnosis.cpuSelfTest.passed;
    const Notice::Tone ifRight = gpu.usable() ? Notice::Tone::Good : Notice::Tone::Warning;
    status_->say(wrong ? Notice::Tone::Error : ifRight, lines.join('\n'));

    auto* sheet = new FactSheet;
    addGpuFacts(*sheet, diagnosis);
    addCpuFacts(*sheet, diagnosis);
    facts_->setWidget(sheet);

    device_->clear();
    for (const GpuDevice& device : gpu.devices)
        device_->addItem(QString::number(device.index) + ": " + toQString(device.name), device.index);
    device_->setCurrentIndex(device_->findData(session_.gpuOptions().device));
    device_->setEnabled(!gpu.devices.empty());
    report_ = toQString(doctorReport(diagnosis));
    copy_->setText("Copy report");
    copy_->setEnabled(true);
}

} // namespace sidelobe::ui
