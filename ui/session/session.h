#pragma once

#include "core/engine/engine.h"
#include "core/project/history.h"
#include "ui/session/library.h"

namespace sidelobe::ui {

class PictureModel;
class SpectrumModel;

enum class Severity { Note, Warning, Error };

struct Message {
    Severity severity = Severity::Note;
    QString text;       ///< plain
    QString actionText; ///< of a button beside it; empty for none
    std::function<void()> action;
};

/// The state of one window and the work that follows from it, without any widget. It must outlive the window.
/// Use it on the GUI thread, except where noted.
class Session : public QObject {
    Q_OBJECT

public:
    explicit Session(EngineOptions options = {});
    ~Session() override;

    Jobs& jobs() { return jobs_; }
    Library& library() const { return *library_; }
    /// The waveform and the spectrogram of the active channel.
    PictureModel& pictures() const { return *pictures_; }
    /// The spectra of the selection.
    SpectrumModel& spectra() const { return *spectra_; }

    const Workspace& workspace() const { return workspace_; }
    const AnalysisSettings& analysis() const { return workspace_.settings.analysis; }
    const DisplaySettings& display() const { return workspace_.settings.display; }
    /// The only way to change the workspace. Edits in a row that share a `gesture` are undone as one.
    void edit(const std::function<void(Workspace&)>& change, int64_t gesture = 0);
    int64_t newGesture() { return ++lastGesture_; }
    /// Takes another workspace, opens its files, and forgets the histories.
    void replace(const Workspace& workspace);

    const History<Settings>& settingsHistory() const { return settingsHistory_; }
    const History<View>& viewHistory() const { return viewHistory_; }
    void undo();
    void redo();
    void goBack();
    void goForward();

    /// For a derived channel, the file that it stems from. Null if nothing is open.
    const FileEntry* activeFile() const;
    /// These are null too while the active file has not opened, or the derived channel is not ready.
    std::shared_ptr<const Recording> activeRecording() const;
    ChannelPointer activeChannel() const;
    /// Keeps those ranges of the view that suit the new channel.
    void activate(ChannelRef channel);
    /// The selected samples of any channel, or all if nothing is selected. Empty if it ends before them.
    SampleRange selectedRange(const Channel& channel) const;

    /// The engine and the back ends may be used from any thread, for as long as the session lives.
    Engine& engine() { return engine_; }
    BackendChoice backendChoice() const;
    /// The chosen back end. The warnings and the times of its jobs reach the user by themselves.
    Backend& backend() const;
    const GpuOptions& gpuOptions() const { return gpuOptions_; }
    void setGpuOptions(const GpuOptions& options);

    /// Shows a message above the plots, without stopping the user.
    void tell(const Message& message) { emit told(message); }
    /// Goes on with work that was cancelled or has failed.
    void resume() { emit resumed(); }

signals:
    /// After any change to the workspace or the library, before the signals that say which.
    void changed();
    /// The files or the derived channels.
    void filesChanged();
    /// The active channel, or the overlays.
    void channelChanged();
    void analysisChanged();
    void displayChanged();
    void backendChanged();
    void viewChanged();
    void selectionChanged();
    /// The cursors, the markers or the reference trace.
    void marksChanged();

    void told(const sidelobe::ui::Message& message);
    void resumed();

private:
    void become(Workspace workspace);

    Engine engine_;
    GpuOptions gpuOptions_;
    std::array<std::unique_ptr<Backend>, 3> backends_; ///< by BackendChoice
    Workspace workspace_;
    History<Settings> settingsHistory_;
    History<View> viewHistory_;
    int64_t lastGesture_ = 0;
    Jobs jobs_;
    std::unique_ptr<Library> library_;
    std::unique_ptr<PictureModel> pictures_;
    std::unique_ptr<SpectrumModel> spectra_;
};

/// Null unless the active channel is a derived one, ready or not.
inline const DerivedChannel* activeDerived(const Session& session) {
    const Workspace& workspace = session.workspace();
    return workspace.active ? workspace.derivedChannel(workspace.active->file) : nullptr;
}

} // namespace sidelobe::ui
