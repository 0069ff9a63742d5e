#include "core/present/plot_file.h"

#include "core/base/json.h"
#include "core/base/platform/file.h"

#include <cmath>

namespace sidelobe {
namespace {

constexpr const char* formatName = "sidelobe-plot";
constexpr int formatVersion = 1;

Path numbersPath(Path path) {
    return path.replace_extension("f64");
}

/// Appends the numbers, and says where they lie.
Json store(OutputFile& file, std::span<const double> numbers) {
    const Json place = Json::object({{"offset", file.size()}, {"count", int64_t(numbers.size())}});
    file.write(std::as_bytes(numbers));
    return place;
}

std::vector<double> load(const InputFile& file, const Json& place) {
    const int64_t count = place["count"].integer();
    if (count < 0 || count > file.size() / int64_t(sizeof(double)))
        throw fileError(file.path(), "holds fewer numbers than the plot names.");
    std::vector<double> numbers(count);
    file.read(place["offset"].integer(), std::as_writable_bytes(std::span(numbers)));
    return numbers;
}

Json axisJson(const PlotAxis& axis) {
    return Json::object(
        {{"label", axis.label},
         {"unit", axis.unit},
         {"logarithmic", axis.logarithmic},
         {"range", axis.range ? Json(std::vector{axis.range->low, axis.range->high}) : Json()},
         {"powers_of_two", axis.powersOfTwo}});
}

PlotAxis axisFrom(const Json& json) {
    PlotAxis axis{json["label"].text(), json["unit"].text(), json["logarithmic"].boolean()};
    if (const Json range = json["range"]; !range.isNull())
        axis.range = {range.item(0).numberOr(NAN), range.item(1).numberOr(NAN)};
    axis.powersOfTwo = json["powers_of_two"].booleanOr(false);
    return axis;
}

Json paneJson(const PlotPane& pane, OutputFile& numbers) {
    Json traces = Json::array();
    for (const PlotTrace& trace : pane.traces)
        traces.push(Json::object({{"name", trace.name},
                                  {"x", store(numbers, trace.x)},
                                  {"y", store(numbers, trace.y)},
                                  {"colour", trace.colour},
                                  {"dashed", trace.dashed},
                                  {"points", trace.points},
                                  {"crosses", trace.crosses},
                                  {"bars", trace.bars},
                                  {"low_y", store(numbers, trace.lowY)}}));
    Json grids = Json::array();
    for (const SymbolGrid& grid : pane.grids)
        grids.push(Json::object({{"edges", store(numbers, grid.edges)}, {"symbols", grid.symbols}}));
    Json markers = Json::array();
    for (const PlotMarker& marker : pane.markers)
        markers.push(Json::object({{"x", marker.x}, {"y", marker.y}, {"label", marker.label}}));
    Json json = Json::object({{"x", axisJson(pane.x)},
                              {"y", axisJson(pane.y)},
                              {"traces", traces},
                              {"markers", markers},
                              {"title", pane.title},
                              {"square", pane.square},
                              {"grids", grids}});
    if (const std::optional<PlotImage>& image = pane.image)
        json.set("image", Json::object({{"columns", image->columns},
                                        {"rows", image->rows},
                                        {"left", image->left},
                                        {"right", image->right},
                                        {"bottom", image->bottom},
                                        {"top", image->top},
                                        {"values", store(numbers, image->values)},
                                        {"colour_bar", axisJson(image->colourBar)}}));
    return json;
}

PlotImage imageFrom(const Json& json, const InputFile& numbers) {
    PlotImage image{json["columns"].integer(),     json["rows"].integer(),      json["left"].number(),
                    json["right"].number(),        json["bottom"].number(),     json["top"].number(),
                    load(numbers, json["values"]), axisFrom(json["colour_bar"])};
    if (image.columns < 1 || image.rows < 1 || std::ssize(image.values) / image.rows != image.columns)
        throw fileError(numbers.path(), "does not hold one number for each cell of the image.");
    return image;
}

PlotPane paneFrom(const Json& json, const InputFile& numbers) {
    PlotPane pane{.x = axisFrom(json["x"]),
                  .y = axisFrom(json["y"]),
                  .title = json["title"].textOr(),
                  .square = json["square"].booleanOr(false)};
    for (const Json& grid : json["grids"].itemsOrNone())
        pane.grids.push_back({load(numbers, grid["edges"]), grid["symbols"].text()});
    for (const Json& trace : json["traces"].items()) {
        pane.traces.push_back({trace["name"].text(), load(numbers, trace["x"]), load(numbers, trace["y"]),
                               int(trace["colour"].integer()), trace["dashed"].boolean(),
                               trace["points"].boolean(), trace["crosses"].boolean(), trace["bars"].boolean(),
                               load(numbers, trace["low_y"])});
        if (pane.traces.back().x.size() != pane.traces.back().y.size())
            throw fileError(numbers.path(), "does not hold a y for each x of a trace.");
    }
    for (const Json& marker : json["markers"].items())
        pane.markers.push_back(
            {marker["x"].numberOr(NAN), marker["y"].numberOr(NAN), marker["label"].text()});
    if (const Json image = json["image"]; !image.isNull())
        pane.image = imageFrom(image, numbers);
    return pane;
}

} // namespace

void writePlotFile(const Path& path, const Figure& plot) {
    OutputFile numbers(numbersPath(path));
    Json panes = Json::array();
    for (const PlotPane& pane : plot.panes)
        panes.push(paneJson(pane, numbers));
    OutputFile description(path);
    description.write(Json::object({{"format", formatName},
                                    {"version", formatVersion},
                                    {"title", plot.title},
                                    {"subtitle", plot.subtitle},
                                    {"panes", panes}})
                          .dump());
    numbers.commit();
    description.commit();
}

Figure readPlotFile(const Path& path) {
    Figure plot;
    readVersionedJson(path, formatName, formatVersion, [&](const Json& json) {
        const InputFile numbers(numbersPath(path));
        plot = {json["title"].text(), json["subtitle"].text()};
        for (const Json& pane : json["panes"].items())
            plot.panes.push_back(paneFrom(pane, numbers));
    });
    return plot;
}

} // namespace sidelobe
