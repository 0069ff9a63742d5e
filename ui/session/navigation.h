#pragma once

#include "core/base/figure.h"
#include "ui/session/pane_model.h"

namespace sidelobe::ui {

/// What an axis shows. Other is anything else across, such as a lag, and Value anything else upright.
enum class Dimension { Time, Frequency, Other, Value };

/// One axis of a pane, and where the view keeps its range.
struct Axis {
    Dimension dimension = Dimension::Value;
    std::optional<AxisKey> own; ///< none for the linked range of its dimension
    PlotAxis meaning;
    Interval fitting; ///< what is shown while no range is chosen
    Interval bounds;
    double leastSize = 0;
    double origin = 0; ///< how its 0 is labelled
    double step = 0;   ///< the least change that is worth showing; 0 for a thousandth of the range
    int lanes = 1;     ///< how often it is repeated along the plot
};

/// These span the pane's channels and those of the panes that it is linked to. Without a pane, they are the
/// linked ones of the active channel.
Axis timeAxis(const Session& session, const PaneModel* model);
Axis frequencyAxis(const Session& session, const PaneModel* model);
Axis valueAxis(AxisKey key, PlotAxis meaning, Interval fitting);
/// For commands: the time or frequency axis of the current pane, or else of the first that has one.
Axis axisInView(const Session& session, Dimension dimension);

/// About the spacing of the pane's bins.
double binHz(const PaneModel& model);

std::optional<Interval> chosenRange(const View& view, const Axis& axis);
/// The range on screen: the user's, kept within the bounds, or else the one that fits.
Interval shownRange(const Session& session, const Axis& axis);
Interval shownRange(const Session& session, Dimension dimension);
Interval allowedRange(const Axis& axis, Interval wanted);
/// None, or the range that fits, lets the axis follow the data.
void chooseRange(View& view, const Axis& axis, std::optional<Interval> wanted);
/// Lets all axes of values follow the data again.
void refitValues(View& view);

/// Shows this time, and these frequencies if given, with some room around them.
void showRegion(Session& session, Interval seconds, std::optional<Interval> frequenciesHz = {});
/// Selects whole samples, or nothing if there are fewer than two.
void selectTime(Session& session, Interval seconds);

/// The units of the active channel's axes, which without a rate are samples and cycles per sample.
QString timeUnit(const Session& session);
QString frequencyUnit(const Session& session);
/// The unit of the samples, or "FS" for fractions of full scale.
QString amplitudeUnit(const Channel& channel);

/// A distance along the axis, with the digits that the zoom or the bins warrant.
QString formatSpan(const Session& session, const Axis& axis, double span);
/// The same for a place on it.
QString formatPlace(const Session& session, const Axis& axis, double place);

} // namespace sidelobe::ui
