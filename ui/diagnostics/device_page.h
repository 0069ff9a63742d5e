#pragma once

#include "ui/session/session.h"

#include <QDialog>

class QComboBox;
class QScrollArea;
class QSpinBox;

namespace sidelobe::ui {

class Notice;

/// Gives the session the device and the memory cap that this user chose last.
void restoreGpuOptions(Session& session);

/// What `doctor` says, and what the user may choose about the GPU. It tests whenever it is opened.
class DevicePage : public QDialog {
    Q_OBJECT

public:
    DevicePage(Session& session, QWidget* parent);

    void present(const Diagnosis& diagnosis);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* makeChoices();
    void test();
    void choose(const GpuOptions& options);

    Session& session_;
    QString report_;
    Notice* status_;
    QScrollArea* facts_;
    QComboBox* device_;
    QSpinBox* memoryLimit_;
    QPushButton* copy_;
    JobRunner runner_;
};

} // namespace sidelobe::ui
