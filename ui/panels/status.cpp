// The message bar and the right half of the status bar.

#include "ui/format.h"
#include "ui/panels/panels.h"
#include "ui/session/session.h"
#include "ui/theme.h"

#include <QApplication>
#include <QBoxLayout>
#include <QDir>
#include <QPainter>
#include <QProgressBar>
#include <QPushButton>
#include <QToolButton>

namespace sidelobe::ui {
namespace {

constexpr int mostMessages = 3;
constexpr int noteMilliseconds = 8000;
/// Progress shows only for work that lasts, so that the bar does not blink during a pan.
constexpr int quietMilliseconds = 150;

QToolButton* closeButton(const QString& help) {
    auto* button = new QToolButton;
    button->setIcon(icon("close"));
    button->setIconSize({14, 14});
    button->setToolTip(help);
    button->setAccessibleName(help);
    return button;
}

class MessageRow : public QWidget {
public:
    explicit MessageRow(const Message& message) : severity_(message.severity) {
        setAccessibleName(message.text);
        QLabel* label = plainLabel(message.text);
        label->setObjectName("message");
        label->setWordWrap(true);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        label->setMinimumWidth(100);
        auto* layout = new QHBoxLayout(this);
        layout->setContentsMargins(12, 3, 6, 4);
        layout->addWidget(label, 1);
        if (message.action) {
            auto* button = new QPushButton(message.actionText);
            button->setFixedHeight(22);
            layout->addWidget(button);
            connect(button, &QPushButton::clicked, this, &MessageRow::dismiss);
            // Queued, since the action may open a dialog, whose event loop would delete this row.
            connect(button, &QPushButton::clicked, qApp, message.action, Qt::QueuedConnection);
        }
        QToolButton* close = closeButton("Dismiss");
        layout->addWidget(close);
        connect(close, &QToolButton::clicked, this, &MessageRow::dismiss);
        if (message.severity == Severity::Note && !message.action)
            QTimer::singleShot(noteMilliseconds, this, &MessageRow::dismiss);
    }

    bool isAbout(const QString& fileName) const {
        return accessibleName().contains(QDir::separator() + fileName + ':') ||
               accessibleName().contains(QDir::separator() + fileName + " has ");
    }

    void dismiss() {
        hide();
        parentWidget()->layout()->removeWidget(this);
        deleteLater();
    }

protected:
    void paintEvent(QPaintEvent*) override {
        const QColor color = std::array{theme().accent, theme().warning, theme().error}.at(size_t(severity_));
        QPainter painter(this);
        painter.fillRect(rect(), withAlpha(color, 36));
        painter.fillRect(0, 0, 3, height(), color);
        painter.fillRect(0, height() - 1, width(), 1, theme().border);
    }

private:
    Severity severity_;
};

QString summaryOf(const JobReport& report) {
    QString text = toQString(report.backend).toUpper() + " · " + formatSi(report.timing.total, "s", 3);
    if (report.timing.total > 0)
        text += " · " + formatSi(double(report.samples) / report.timing.total, "S/s", 3);
    return text;
}

QString detailsOf(const QString& title, const JobReport& report) {
    QStringList lines{title + ": " + formatCount(report.samples) + " samples"};
    if (report.backend == "cpu")
        lines.append(QString("FFTW, threads: %1").arg(report.threads));
    else if (!report.path.empty())
        lines.append("Path: " + toQString(report.path));
    if (!report.note.empty())
        lines.append(toQString(report.note));
    return lines.join('\n');
}

} // namespace

QWidget* makeMessageBar(Session& session) {
    auto* bar = new QWidget;
    bar->setObjectName("messages");
    auto* layout = new QVBoxLayout(bar);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    QObject::connect(&session, &Session::told, bar, [layout](const Message& message) {
        for (int index = layout->count() - 1; index >= 0; --index) {
            auto* row = static_cast<MessageRow*>(layout->itemAt(index)->widget());
            if (row->accessibleName() == message.text || (index == 0 && layout->count() >= mostMessages))
                row->dismiss();
        }
        layout->addWidget(new MessageRow(message));
    });
    // What was said of a file no longer holds once it has been found or reloaded.
    QObject::connect(&session.library(), &Library::opened, bar, [layout, &session](int file) {
        const QString name = pathText(session.workspace().file(file)->path.filename());
        for (int index = layout->count() - 1; index >= 0; --index)
            if (auto* row = static_cast<MessageRow*>(layout->itemAt(index)->widget()); row->isAbout(name))
                row->dismiss();
    });
    return bar;
}

QWidget* makeJobStatus(Session& session) {
    QLabel* title = plainLabel({}, "faint");
    auto* bar = new QProgressBar;
    bar->setRange(0, 1000);
    bar->setTextVisible(false);
    bar->setFixedWidth(140);
    QToolButton* cancel = closeButton("Cancel (Esc)");
    cancel->setObjectName("cancel");
    cancel->setFixedSize(18, 18);
    QLabel* backend = plainLabel({}, "faint");
    backend->setObjectName("backendStatus");
    backend->setMinimumSize(170, 18);
    backend->setAlignment(Qt::AlignRight | Qt::AlignVCenter);

    auto* status = new QWidget;
    auto* layout = new QHBoxLayout(status);
    layout->setContentsMargins(0, 0, 8, 0);
    const std::array<QWidget*, 3> progress{title, bar, cancel};
    for (QWidget* widget : progress) {
        layout->addWidget(widget);
        widget->hide();
    }
    layout->addWidget(backend);

    auto* quiet = new QTimer(status);
    quiet->setSingleShot(true);
    const auto follow = [=, &session](bool lasted) {
        const JobRunner* runner = session.jobs().foremost();
        if (!runner)
            quiet->stop();
        else if (!lasted && !quiet->isActive())
            quiet->start(quietMilliseconds);
        for (QWidget* widget : progress)
            widget->setVisible(runner && lasted);
        if (runner) {
            title->setText(runner->title());
            bar->setValue(int(1000 * runner->progress()));
        }
    };
    QObject::connect(quiet, &QTimer::timeout, status, [follow] { follow(true); });
    // Queued, since a job may start while a plot is painted, and the bar repaints at once.
    QObject::connect(
        &session.jobs(), &Jobs::changed, status, [follow, bar] { follow(!bar->isHidden()); },
        Qt::QueuedConnection);
    QObject::connect(cancel, &QToolButton::clicked, &session.jobs(), &Jobs::cancelAll);
    QObject::connect(&session.jobs(), &Jobs::timed, status,
                     [backend](const JobLabel& job, const JobReport& report) {
                         if (report.samples == 0)
                             return;
                         backend->setText(summaryOf(report));
                         backend->setToolTip(plainToolTip(detailsOf(job.name, report)));
                     });
    return status;
}

} // namespace sidelobe::ui
