#pragma once

#include "core/project/batch/batch.h"
#include "ui/shell/main_window.h"

#include <QDialog>

class QCheckBox;
class QLineEdit;
class QProgressBar;
class QPushButton;

namespace sidelobe::ui {

class Notice;
class SummaryTable;

/// Applies the window's workspace to a folder of recordings, and lists what comes of it.
class BatchDialog : public QDialog {
public:
    explicit BatchDialog(MainWindow& window);

private:
    QLayout* makeForm();
    QWidget* folderField(QLineEdit* edit, const QString& title);
    void start();
    void showOutcome(BatchOutcome outcome, const Path& folder, const OpenOptions& options);
    void savePdf();
    void followRunner();

    MainWindow& window_;
    QLineEdit* input_;
    QLineEdit* pattern_;
    QLineEdit* output_;
    QCheckBox* activeOnly_;
    QPushButton* run_ = nullptr;
    QPushButton* openReport_ = nullptr;
    QPushButton* savePdf_ = nullptr;
    QProgressBar* progress_;
    Notice* notice_;
    SummaryTable* table_;
    std::shared_ptr<const Summary> summary_;
    Path folder_;
    OpenOptions options_;
    JobRunner runner_;
};

/// The commands for a batch and for the report on one recording.
void addBatch(MainWindow& window);

} // namespace sidelobe::ui
