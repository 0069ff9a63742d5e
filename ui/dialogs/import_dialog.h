#pragma once

#include "ui/dialogs/import_preview.h"
#include "ui/session/session.h"

#include <QDialog>

class QLabel;
class QPlainTextEdit;

namespace sidelobe::ui {

class FigureView;
class Notice;
class OptionForm;
class Table;

/// Asks for what a file does not say, and shows at once what each answer makes of it. It is accepted only
/// with options under which the file can be read.
class ImportDialog : public QDialog {
public:
    struct Question {
        Path path;
        OpenOptions options;
        QString option;          ///< the one to start at
        QString message;         ///< why the file did not open with `options`, if it was tried
        std::optional<int> file; ///< its id, if it is open already
    };

    ImportDialog(Session& session, Question question, QWidget* parent);

    const OpenOptions& options() const;
    void accept() override;

private:
    QLayout* makePreview();
    bool isRaw() const;
    void refresh();
    void take(ImportPreview preview);
    void showMessages();
    void showChannels();
    void showPlots();

    Session& session_;
    Question question_;
    ImportPreview preview_;
    bool upToDate_ = false;
    bool acceptWhenReady_ = false;
    OptionForm* form_;
    Notice* notice_;
    QLabel* summary_;
    QPlainTextEdit* head_;
    Table* channels_;
    FigureView* waveform_;
    FigureView* spectrum_;
    QPushButton* open_ = nullptr;
    JobRunner runner_;
};

} // namespace sidelobe::ui
