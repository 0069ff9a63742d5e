#pragma once

#include "core/base/stopwatch.h"
#include "ui/session/scan_store.h"
#include "ui/session/traces.h"

namespace sidelobe::ui {

/// The spectra of the selection in a pane's channels, for a spectrum, a map or a table.
class SpectrumModel : public PaneModel {
public:
    SpectrumModel(Session& session, Pane pane);

    void update() override;
    CatchUp catchUp() override;

    /// Never null. It may be passed to other threads.
    const std::shared_ptr<const Traces>& traces() const { return traces_; }
    /// Null unless the persistence view is on and has something to show. Its columns are levels, to which
    /// traces()->reference.offsetDb must be added.
    std::shared_ptr<const Tile> persistence() const;

    /// Whether it shows more than mean spectra.
    bool needsHolds() const;

private:
    ScanKey keyOf(const ShownChannel& shown) const;
    void gather();
    void fetchPersistence();
    void rebuild();

    std::vector<ScanKey> keys_; ///< for each channel
    ScanKey persistenceKey_;
    std::shared_ptr<Scan> persistence_;
    TraceInputs inputs_;
    TraceInputs built_;
    bool isGrowing_ = false; ///< whether more will come by itself
    Stopwatch sinceBuild_;
    double buildSeconds_ = 0;
    std::shared_ptr<const Traces> traces_;
    ScanRunner persistenceRunner_;
    JobRunner traceRunner_;
};

/// Those of the spectrum that markers and peaks are read from. They are empty if the page has none.
std::shared_ptr<const Traces> tracesInView(const Session& session);

} // namespace sidelobe::ui
