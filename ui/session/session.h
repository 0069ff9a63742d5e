#pragma once

#include "core/engine/engine.h"
#include "core/project/history.h"
#include "ui/session/library.h"

namespace sidelobe::ui {

class Live;
class MeasureModel;
class Panes;
class ScanStore;

/// What a drag with the left button does.
enum class Tool { Pan, Select, Zoom, Annotate, Extract, Measure };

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
    ScanStore& scans() const { return *scans_; }
    Panes& panes() const { return *panes_; }
    Live& live() const { return *live_; }
    MeasureModel& measurements() const { return *measurements_; }

    const Workspace& workspace() const { return workspace_; }
    const AnalysisSettings& analysis() const { return workspace_.settings.analysis; }
    const DisplaySettings& display() const { return workspace_.settings.display; }
    /// The only way to change the workspace. Edits in a row that share a `gesture` are undone as one.
    void edit(const std::function<void(Workspace&)>& change, int64_t gesture = 0);
    int64_t newGesture() { return ++lastGesture_; }
    /// Tells all that recordings have grown, and shows that time. It is no step of any history.
    void moveOn(std::optional<Interval> seconds);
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
    /// The active channel is the one that commands are for, and from whose first sample time is counted.
    /// These are null too while the active file has not opened, or the derived channel is not ready.
    std::shared_ptr<const Recording> activeRecording() const;
    ChannelPointer activeChannel() const;
    /// Keeps those ranges of the view that suit the new channel.
    void activate(ChannelRef channel);
    /// Makes the first of these the active one, and chooses the others beside it.
    void choose(const std::vector<ChannelRef>& channels);
    /// The time of an open channel's first sample. Channels of one file meet on its clock.
    double startOf(ChannelRef channel) const;
    /// The selected samples of an open channel, or all if nothing is selected. Empty if it has none of them.
    SampleRange selectedRange(ChannelRef channel) const;
    /// The same, but while the view scrolls with a channel that grows, the samples in view.
    SampleRange measuredRange(ChannelRef channel) const;

    Tool tool() const { return tool_; }
    void setTool(Tool tool) { tool_ = tool; }
    /// The time that is being played.
    std::optional<double> playhead() const { return playhead_; }
    void setPlayhead(std::optional<double> seconds);
    /// Says that a plot has been drawn.
    void noteDrawing();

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
    /// After any change to the workspace or the library, but for one of the view alone. Models follow this.
    void contentChanged();
    /// After any change, and after the models have followed it. The signals that say which come later.
    void changed();
    /// The files or the derived channels.
    void filesChanged();
    /// The active channel, or the overlays.
    void channelChanged();

    void viewChanged();
    /// A spectrum has other traces.
    void tracesChanged();
    void playheadMoved();
    /// The user has drawn a box round something in the active channel, and its time has been selected.
    void boxed(std::optional<sidelobe::Interval> frequenciesHz);
    /// Once for all plots that were drawn together. What they read out follows from what they have drawn.
    void drawn();
    /// The numbers under the pointer. Empty once it has left.
    void readOut(const QString& text);
    /// The user has ended an entry, so the keys are for the plots again.
    void doneTyping();
    void told(const sidelobe::ui::Message& message);
    void resumed();

private:
    void become(Workspace workspace);
    SampleRange rangeOf(ChannelRef channel, const std::optional<Interval>& seconds) const;
    void carryViewTo(ChannelRef channel, Workspace& workspace) const;

    Engine engine_;
    GpuOptions gpuOptions_;
    std::array<std::unique_ptr<Backend>, 3> backends_; ///< by BackendChoice
    Workspace workspace_;
    History<Settings> settingsHistory_;
    History<View> viewHistory_;
    int64_t lastGesture_ = 0;
    Tool tool_ = Tool::Pan;
    std::optional<double> playhead_;
    bool drawingNoted_ = false;
    Jobs jobs_;
    std::unique_ptr<Library> library_;
    std::unique_ptr<Live> live_;
    std::unique_ptr<ScanStore> scans_;
    std::unique_ptr<Panes> panes_;
    std::unique_ptr<MeasureModel> measurements_;
};

/// Null unless the active channel is a derived one, ready or not.
inline const DerivedChannel* activeDerived(const Session& session) {
    const Workspace& workspace = session.workspace();
    return workspace.active ? workspace.derivedChannel(workspace.active->file) : nullptr;
}

} // namespace sidelobe::ui
